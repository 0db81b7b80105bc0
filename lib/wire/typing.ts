export const TYPING_PATH = '/api/v1/typing';

/** A chunk must fit in one Postgres notification. */
export const MAX_CHUNK_LENGTH = 1500;

/** The end of a block of text that is still being written. Chunks overlap, so a lost one leaves no gap. */
export interface TextChunk {
  sessionId: string;
  messageId: string;
  kind: 'answer' | 'thinking';
  /** Which of the message's blocks of that kind it is, from 0. */
  ordinal: number;
  offset: number;
  text: string;
}
