import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { loadContents } from '@/lib/events/store';
import type { ReadContext } from '@/lib/query/read-context';

export const requestSchema = z.object({
  id: z.string().describe('The `waiting.id` that this is the text of.'),
  input: z.unknown().describe('The tool’s input.'),
  isPartial: z.boolean().describe('Some of the input was redacted or cut on the host.'),
});

export type OpenRequest = z.infer<typeof requestSchema>;

/** Loads the input of the call that a session is asking about. It carries its own id, since the wait may change. */
export async function loadRequest(
  db: Db,
  sessionId: string,
  { seesContent }: ReadContext,
): Promise<OpenRequest | null> {
  if (!seesContent) return null;
  const [row] = await db
    .select({ openWaits: sessions.openWaits, reason: sessions.reason, key: sessions.detailKey })
    .from(sessions)
    .where(eq(sessions.id, sessionId));
  const wait = row?.openWaits?.[0];
  if (!wait || !row.key || row.reason?.code !== 'waiting') return null;
  const { callId } = row.reason;
  const contentOf = await loadContents(db, [{ sessionId, key: row.key }]);
  const input = contentOf(sessionId, row.key)?.inputs?.find(({ id }) => id === callId)?.input;
  return input === undefined ? null : { id: wait.id, input, isPartial: wait.isPartial === true };
}
