import { updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { pipelined } from '@/db/transaction';
import { addEdits, addsFewEdits, changesOutput, recountOutput } from '@/lib/sessions/store/output';
import { columnsOf, markRevised } from '@/lib/sessions/store/sessions';
import { recountToolCalls } from '@/lib/sessions/store/tool-calls';
import type { SessionUpdate } from './fold';
import type { Evaluation } from './status';
import type { Stored } from './store';

/** The revision goes up when a stored event changes or moves, which tells open pages to load the transcript again. */
function revisionOf({ before, change }: SessionUpdate): number {
  return (
    before.revision +
    Number(
      change.changed.some(({ seq }) => seq <= change.lastStoredSeq) ||
        (change.tail[0]?.seq ?? Number.POSITIVE_INFINITY) <= change.lastStoredSeq,
    )
  );
}

/** Writes the folded fields and the status in one update, because a session's row has many indexes. */
export async function updateSessionRows(
  tx: Db,
  updates: SessionUpdate[],
  { addedCalls, filledIn, storageOf }: Stored,
  evaluations: Evaluation[],
): Promise<void> {
  const statusColumns = new Map(evaluations.map(({ columns }) => [columns.id, columns]));
  const rows = updates.map((update) => {
    const { before, change, project, sourceId } = update;
    return {
      project,
      sourceId,
      revision: revisionOf(update),
      refoldAt: null,
      ...storageOf(before),
      toolCalls: before.toolCalls + (addedCalls.get(before.id)?.toolCalls ?? 0),
      toolErrors: before.toolErrors + (addedCalls.get(before.id)?.toolErrors ?? 0),
      ...columnsOf(change.state),
      ...statusColumns.get(before.id),
    };
  });
  for (const { before } of updates) statusColumns.delete(before.id);
  await pipelined(
    updateRows(tx, sessions, rows, ['id']),
    updateRows(tx, sessions, [...statusColumns.values()], ['id']),
  );
  await markRevised(tx, filledIn);
}

/** The output of sessions with up to this many events is quick to count again, and one statement does it for all. */
export const RECOUNTED_UP_TO = 1000;

/**
 * Counts tool calls and their output. A fork copies its parent's calls, and they count only for the session that the
 * ledger has made their owner.
 */
export async function recountCalls(
  tx: Db,
  updates: SessionUpdate[],
  { addedCalls }: Stored,
  sharingIds: string[],
): Promise<void> {
  const gained = updates.flatMap(({ before: { id, sharesMessages } }) =>
    sharesMessages && addedCalls.has(id) ? id : [],
  );
  const sharing = new Set([...sharingIds, ...gained]);
  await recountToolCalls(tx, [...sharing]);

  const toRecount = [...sharing];
  for (const { change } of updates) {
    const gains = addedCalls.get(change.id);
    if (!gains || !changesOutput(gains) || sharing.has(change.id)) continue;
    if (change.lastStoredSeq > RECOUNTED_UP_TO && addsFewEdits(gains)) await addEdits(tx, change.id, gains);
    else toRecount.push(change.id);
  }
  await recountOutput(tx, toRecount);
}
