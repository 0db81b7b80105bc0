import { WIRE_VERSION } from '@/lib/wire/limits';
import type { Connection } from '../host/connection';
import { type Reply, request } from './request';

/** For what is not a batch: small, uncompressed and never spooled. */
export type Post = (path: string, body: object, signal?: AbortSignal) => Promise<Reply>;

const HEADERS = { 'content-type': 'application/json' };

export function poster(connect: () => Connection): Post {
  return async (path, body, signal) =>
    request(connect(), {
      method: 'POST',
      path,
      headers: HEADERS,
      body: Buffer.from(JSON.stringify({ version: WIRE_VERSION, ...body })),
      signal,
    });
}
