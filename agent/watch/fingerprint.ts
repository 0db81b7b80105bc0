// Identifies a log by its bytes, so that it is recognised after it is renamed, copied or rotated.
import type { FileHandle } from 'node:fs/promises';
import { readAt } from '../files/bytes';
import { stableId } from '../host/identity';
import type { FileOffset, OffsetStore } from './offsets';

export const HEAD_BYTES = 4096;
const FIRST_LINE_BYTES = 1024;
const TAIL_BYTES = 1024;

type Fingerprint = Pick<FileOffset, 'firstLineHash' | 'headLength' | 'headHash'>;

export function fingerprintOf(head: Buffer): Fingerprint {
  const start = head.subarray(0, FIRST_LINE_BYTES);
  const newline = start.indexOf(0x0a);
  return {
    firstLineHash: stableId(newline === -1 ? start : start.subarray(0, newline)),
    headLength: head.length,
    headHash: stableId(head),
  };
}

export function tailHashAt(file: FileHandle, offset: number): string {
  const length = Math.min(offset, TAIL_BYTES);
  return stableId(readAt(file, offset - length, length));
}

/**
 * Returns the saved offset of this file, or of the one that it was copied or renamed from. Logs may begin alike, so the
 * bytes at the start and those just before the offset must both match.
 */
export function recognise(file: FileHandle, head: Buffer, offsets: OffsetStore): FileOffset | undefined {
  for (const fileOffset of offsets.withFirstLine(fingerprintOf(head).firstLineHash)) {
    if (stableId(head.subarray(0, fileOffset.headLength)) !== fileOffset.headHash) continue;
    if (tailHashAt(file, fileOffset.checkpoint.offset) === fileOffset.tailHash) return fileOffset;
  }
  return undefined;
}
