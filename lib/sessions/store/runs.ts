import { and, eq, gt } from 'drizzle-orm';
import { insertRows, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { runs } from '@/db/schema/sessions';
import type { SessionChanges } from '../fold/changes';
import { numberOf } from '../fold/state';

export async function storeRuns(tx: Db, changes: SessionChanges[]): Promise<void> {
  for (const { id, refold } of changes)
    if (refold) await tx.delete(runs).where(and(eq(runs.sessionId, id), gt(runs.number, numberOf(refold.start.run))));

  const rows = changes.flatMap(({ id, runs }) =>
    runs.map((run) => ({
      sessionId: id,
      number: run.number,
      firstKey: run.firstKey,
      sourceId: run.source.sourceId,
      startedAt: run.startedAt,
      lastEventAt: run.lastEventAt,
      turns: run.turns,
      resumed: run.resumed,
      continuesSessionId: run.continuesSessionId,
      exitCode: run.exit?.code,
      exitSignal: run.exit?.signal,
      version: run.version,
      subscription: run.subscription,
      longestStreak: run.longestStreak,
      outcome: run.outcome,
    })),
  );
  const fields = Object.keys(rows[0] ?? {}) as (keyof (typeof rows)[number])[];
  await insertRows(tx, runs, rows, { on: ['sessionId', 'number'], merge: mergeEach(fields, replace) });
}
