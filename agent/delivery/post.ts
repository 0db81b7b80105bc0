import { WIRE_VERSION } from '@/lib/wire/limits';
import type { Connection } from '../host/connection';
import { type Reply, request } from './request';

/** Posts a small JSON request that is not a batch. It is neither compressed nor spooled. */
export type Post = (path: string, body: object, signal?: AbortSignal) => Promise<Reply>;

const HEADERS = { 'content-type': 'application/json' };

export function createPost(connect: () => Connection): Post {
  return async (path, body, signal) =>
    request(connect(), {
      method: 'POST',
      path,
      headers: HEADERS,
      body: Buffer.from(JSON.stringify({ version: WIRE_VERSION, ...body })),
      signal,
    });
}
