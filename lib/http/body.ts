import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { AppError } from '@/lib/base/errors';
import { formatBytes } from '@/lib/base/format';
import { storable } from '@/lib/wire/text';
import { limitValues } from './json-limits';

const SMALL_BODY_BYTES = 256 * 1024;
const MAX_DEPTH = 64;
const UNSTORABLE_ESCAPE = /\\u(?:0000|d[89a-f])/i;

const tooLarge = (what: string, limit: number): AppError =>
  new AppError('too_large', `The ${what} is larger than ${formatBytes(limit)}.`);

/** The bytes are counted as they arrive, because Next.js sets no limit and `Content-Length` can be wrong. */
export async function readBytes(request: Request, limit: number): Promise<Buffer> {
  if (Number(request.headers.get('content-length')) > limit) throw tooLarge('body', limit);
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.body?.getReader();
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
    size += next.value.length;
    if (size > limit) throw tooLarge('body', limit);
    chunks.push(next.value);
  }
  return Buffer.concat(chunks);
}

async function inflate(bytes: Buffer, encoding: string, limit: number): Promise<Buffer> {
  if (encoding === 'identity') return bytes;
  if (encoding !== 'gzip') throw new AppError('unsupported_encoding', 'Content-Encoding must be gzip or absent.');
  try {
    return await promisify(gunzip)(bytes, {
      maxOutputLength: limit,
      chunkSize: Math.min(2 ** 20, 64 + 8 * bytes.length),
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge('decompressed body', limit);
    throw new AppError('invalid_request', 'The body is not valid gzip.');
  }
}

function toStorable(value: unknown, depth = 0): unknown {
  if (typeof value === 'string') return storable(value);
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) return null;
  if (Array.isArray(value)) return value.map((item) => toStorable(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [storable(key), toStorable(item, depth + 1)]));
}

/** Parses the body as JSON, and replaces the characters that Postgres cannot store. */
export async function jsonOf({ headers }: Request, bytes: Buffer, inflatedLimit: number): Promise<unknown> {
  const inflated = await inflate(bytes, headers.get('content-encoding') ?? 'identity', inflatedLimit);
  limitValues(inflated);
  const text = inflated.toString();
  try {
    const value: unknown = JSON.parse(text);
    return UNSTORABLE_ESCAPE.test(text) ? toStorable(value) : value;
  } catch {
    throw new AppError('invalid_request', 'The body is not valid JSON.');
  }
}

export const readJson = async (request: Request): Promise<unknown> =>
  jsonOf(request, await readBytes(request, SMALL_BODY_BYTES), SMALL_BODY_BYTES);
