import type { FileHandle } from 'node:fs/promises';
import { readAt } from '../files/bytes';
import { stableId } from '../host/identity';
import type { Bookmark, Bookmarks } from './bookmarks';

export const HEAD_BYTES = 4096;
const FIRST_LINE_BYTES = 1024;
const TAIL_BYTES = 1024;

type Fingerprint = Pick<Bookmark, 'firstLineHash' | 'headLength' | 'headHash'>;

export function fingerprintOf(head: Buffer): Fingerprint {
  const start = head.subarray(0, FIRST_LINE_BYTES);
  const newline = start.indexOf(0x0a);
  return {
    firstLineHash: stableId(newline === -1 ? start : start.subarray(0, newline)),
    headLength: head.length,
    headHash: stableId(head),
  };
}

export async function tailHashAt(file: FileHandle, offset: number): Promise<string> {
  const length = Math.min(offset, TAIL_BYTES);
  return stableId(await readAt(file, offset - length, length));
}

/** The bookmark of the file that this one is, or was copied or renamed from. Logs may begin alike, so both ends must match. */
export async function recognise(file: FileHandle, head: Buffer, bookmarks: Bookmarks): Promise<Bookmark | undefined> {
  for (const bookmark of bookmarks.startingWith(fingerprintOf(head).firstLineHash)) {
    if (stableId(head.subarray(0, bookmark.headLength)) !== bookmark.headHash) continue;
    if ((await tailHashAt(file, bookmark.checkpoint.offset)) === bookmark.tailHash) return bookmark;
  }
  return undefined;
}
