// A chunk is one row that holds many of a session's items as deflated JSON, with a hash of each item's key beside it.
import { hash } from 'node:crypto';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { isAnyOf } from './bulk';

/** Reading one item inflates its whole chunk, and a longer chunk compresses little better. */
export const CHUNK_ITEMS = 256;

const deflate = promisify(zlib.deflateRaw);
const inflate = promisify(zlib.inflateRaw);

/** Below this size, handing the work to the thread pool costs more than the work. */
const SMALL_BYTES = 2 ** 16;

/** Deflated JSON is about this many times smaller. */
const USUAL_RATIO = 8;

const DEFLATE_OPTIONS = { level: 4 };

/** Each buffer that zlib fills is a trip to the thread pool. */
const INFLATE_OPTIONS = { chunkSize: 2 ** 17 };

export const packText = async (json: string): Promise<Buffer> =>
  json.length < SMALL_BYTES ? zlib.deflateRawSync(json, DEFLATE_OPTIONS) : deflate(json, DEFLATE_OPTIONS);

export const pack = (value: unknown): Promise<Buffer> => packText(JSON.stringify(value));

export const unpackText = async (data: Buffer): Promise<string> =>
  (data.length * USUAL_RATIO < SMALL_BYTES
    ? zlib.inflateRawSync(data)
    : await inflate(data, INFLATE_OPTIONS)
  ).toString();

export const unpack = async <Value>(data: Buffer): Promise<Value> => JSON.parse(await unpackText(data));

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
