import fs from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

const CHUNK_BYTES = 128 * 1024;

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;

/** Reads from `start` to `end`, or to the end of the file. A null `start` reads without seeking, as a pipe requires. */
export async function* chunksOf(
  file: FileHandle,
  start: number | null,
  end = Number.POSITIVE_INFINITY,
): AsyncGenerator<Buffer> {
  for (let position = start ?? 0; position < end; ) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - position));
    const { bytesRead } = await file.read(buffer, 0, buffer.length, start === null ? null : position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

/** Yields the file's bytes, and decompresses them if they start with gzip's magic number, whatever the file's name. */
export async function* contentOf(chunks: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  const first = await chunks.next();
  if (first.done) return;
  async function* all(): AsyncGenerator<Buffer> {
    yield first.value;
    yield* chunks;
  }
  // The callback is empty because an error reaches the caller through the iteration.
  yield* isGzip(first.value)
    ? pipeline(Readable.from(all()), createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined)
    : all();
}

/** Reads a few kilobytes. That takes less time than handing the work to the thread pool would. */
export function readAt(file: FileHandle, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, fs.readSync(file.fd, buffer, 0, length, position));
}
