import { insertRows, isAnyOf, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { runs } from '@/db/schema/sessions';
import type { SessionChanges } from '../fold/changes';

export async function storeRuns(tx: Db, changes: SessionChanges[]): Promise<void> {
  const refolded = changes.filter((change) => change.refolded).map((change) => change.id);
  if (refolded.length > 0) await tx.delete(runs).where(isAnyOf(runs.sessionId, refolded));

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
