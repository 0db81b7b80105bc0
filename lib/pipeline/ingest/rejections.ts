import { createHash } from 'node:crypto';
import { insertRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { rejectedEvents } from '@/db/schema/rejections';
import { distinctValues } from '@/lib/base/collections';
import { purgedAmong } from '@/lib/retention/purge';
import { storable } from '@/lib/wire/text';
import type { Rejection } from './validate';

const MAX_PAYLOAD_LENGTH = 512_000;

function serialise(payload: unknown): string {
  try {
    return storable(JSON.stringify(payload).slice(0, MAX_PAYLOAD_LENGTH));
  } catch {
    return '(nested too deeply to keep)';
  }
}

/** Sets bad events aside with their reason, once each however often they are sent. */
export async function storeRejections(tx: Db, rejected: Rejection[], now: number): Promise<void> {
  const purged = await purgedAmong(tx, distinctValues(rejected.map(({ sessionId }) => sessionId)));
  const rows = rejected.map(({ sourceId, sessionId, position, reason, payload }) => {
    const text = serialise(payload);
    return {
      sourceId,
      sessionId,
      position,
      reason,
      payload: sessionId !== null && purged.has(sessionId) ? '' : text,
      hash: createHash('sha256').update(text).digest('base64url'),
      at: now,
    };
  });
  await insertRows(tx, rejectedEvents, rows, { on: ['sourceId', 'hash'] });
}
