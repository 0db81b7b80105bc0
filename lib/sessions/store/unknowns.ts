import { insertRows, isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { protocolUnknowns } from '@/db/schema/health';
import type { SessionChanges } from '../fold/changes';

/** Replaces the rows of these sessions. */
export async function storeUnknowns(tx: Db, changes: SessionChanges[]): Promise<void> {
  if (changes.length === 0) return;
  await tx.delete(protocolUnknowns).where(
    isAnyOf(
      protocolUnknowns.sessionId,
      changes.map(({ id }) => id),
    ),
  );
  const rows = changes.flatMap(({ id, state }) => state.unknowns.map((unknown) => ({ sessionId: id, ...unknown })));
  await insertRows(tx, protocolUnknowns, rows);
}
