// A chunk is one row that holds many of a session's items as compressed JSON, with a hash of each item's key beside it.
import { hash } from 'node:crypto';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { isAnyOf } from './bulk';

/** Reading one item decompresses its whole chunk, and a longer chunk compresses little better. */
export const CHUNK_ITEMS = 256;

const compress = promisify(zlib.brotliCompress);
const decompress = promisify(zlib.brotliDecompress);

/** Below this size, handing the work to the thread pool costs more than the work. */
const SMALL_BYTES = 2 ** 16;

/** Compressed JSON is about this many times smaller. */
const USUAL_RATIO = 8;

/** `quick` is as small as deflate's default, in half of the time. `thorough` saves 3% more, and takes three times as long. */
const QUALITIES = { quick: 2, thorough: 5 };

export type Effort = keyof typeof QUALITIES;

/** A window of 128 kB spans most chunks. */
const WINDOW_BITS = 17;

/** Each buffer that zlib fills is a trip to the thread pool. */
const DECOMPRESS_OPTIONS = { chunkSize: 2 ** 17 };

export async function packText(json: string, effort: Effort = 'quick'): Promise<Buffer> {
  const { BROTLI_PARAM_QUALITY, BROTLI_PARAM_LGWIN } = zlib.constants;
  const options = { params: { [BROTLI_PARAM_QUALITY]: QUALITIES[effort], [BROTLI_PARAM_LGWIN]: WINDOW_BITS } };
  return json.length < SMALL_BYTES && effort === 'quick'
    ? zlib.brotliCompressSync(json, options)
    : compress(json, options);
}

export const pack = (value: unknown): Promise<Buffer> => packText(JSON.stringify(value));

export async function unpack<Value>(data: Buffer): Promise<Value> {
  const isSmall = data.length * USUAL_RATIO < SMALL_BYTES;
  return JSON.parse(
    (isSmall ? zlib.brotliDecompressSync(data) : await decompress(data, DECOMPRESS_OPTIONS)).toString(),
  );
}

/** Returns 52 bits, which a JavaScript number holds exactly. */
export const hashOf = (key: string): number => Number.parseInt(hash('md5', key).slice(0, 13), 16);

/** `&&` compares every pair of values, so it is the quicker test only for this few. */
const FEW_KEYS = 8;

/** Matches the chunks that may hold one of these keys. */
export function holdsAnyOf(
  { sessionId, hashes }: Record<'sessionId' | 'hashes', PgColumn>,
  keys: { sessionId: string; key: string }[],
): SQL {
  // Postgres hashes a long list only if it is a constant when the query is planned, which a cast from text is not.
  const wanted = sql`${sql.param(keys.map(({ key }) => String(hashOf(key))))}::bigint[]`;
  const hasOne =
    keys.length <= FEW_KEYS
      ? sql`${hashes} && ${wanted}`
      : sql`exists (select from unnest(${hashes}) as held where held = any(${wanted}))`;
  return sql`${isAnyOf(sessionId, [...new Set(keys.map((key) => key.sessionId))])} and ${hasOne}`;
}
