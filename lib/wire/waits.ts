// What a session can wait for, and how a wait ends.
export const WAIT_KINDS = ['permission', 'question', 'plan'] as const;
export type WaitKind = (typeof WAIT_KINDS)[number];

export const ANSWER_TYPES = ['allow', 'deny', 'answer'] as const;
export type AnswerType = (typeof ANSWER_TYPES)[number];

/**
 * An answer's type means that it came from the dashboard, and `elsewhere` that the CLI went on without one. After
 * `withdrawn` this source no longer reports the wait, but the CLI may still be waiting.
 */
export const WAIT_OUTCOMES = [...ANSWER_TYPES, 'elsewhere', 'withdrawn'] as const;
export type WaitOutcome = (typeof WAIT_OUTCOMES)[number];

export const isAnswerType = (type: unknown): type is AnswerType => ANSWER_TYPES.some((known) => known === type);
