import { sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { toolCalls } from '@/db/schema/tool-calls';
import { distinctValues, sum } from '@/lib/base/collections';
import type { CallOutput, PullRequestLink } from '@/lib/wire/output';
import { type CallGains, IS_COPIED_CALL } from './tool-calls';

declare module '@/db/json' {
  interface JsonTypes {
    callOutput: CallOutput;
    pullRequests: PullRequestLink[];
  }
}

export const changesOutput = ({ withNewOutput, hasRevisedOutput }: CallGains): boolean =>
  withNewOutput.length > 0 || hasRevisedOutput;

/** Finding that a file is new reads all of the session's output, so with more edits than this a recount is quicker. */
const FEW_EDITS = 4;

/** Returns true if `addEdits` gives the same sums as a recount would, in a session that shares no messages. */
export const addsFewEdits = ({ withNewOutput, hasRevisedOutput }: CallGains): boolean =>
  !hasRevisedOutput &&
  withNewOutput.length <= FEW_EDITS &&
  withNewOutput.every(({ produced }) => !produced?.commits && !produced?.branchHash && !produced?.pullRequests);

/** Adds edits that have just been stored to the session's sums. */
export async function addEdits(tx: Db, sessionId: string, { withNewOutput }: CallGains): Promise<void> {
  const edits = withNewOutput.flatMap(({ produced }) => produced?.edit ?? []);
  const files = distinctValues(edits.map(({ fileHash }) => fileHash));
  const isJustStored = isAnyOf(
    toolCalls.id,
    withNewOutput.map(({ id }) => id),
  );
  // The limit stops the search at a file's first earlier edit. Postgres would plan `not exists` as a join over all.
  await tx.execute(sql`
    update ${sessions} set
      lines_added = lines_added + ${sum(edits.map(({ added }) => added))},
      lines_removed = lines_removed + ${sum(edits.map(({ removed }) => removed))},
      files_changed = files_changed + (
        select count(*) from unnest(${sql.param(files)}::text[]) as file
        where (
          select true from ${toolCalls}
          where ${toolCalls.sessionId} = ${sessionId} and produced #>> '{edit,fileHash}' = file and not ${isJustStored}
          limit 1
        ) is null)
    where ${sessions.id} = ${sessionId}`);
}

/**
 * Sums what the sessions' own tool calls produced. An amend replaces a commit, so it counts only in a session that made
 * no other.
 */
export async function recountOutput(tx: Db, sessionIds: string[]): Promise<void> {
  if (sessionIds.length === 0) return;
  await tx.execute(sql`
    update ${sessions} set (commits, files_changed, lines_added, lines_removed, branch_hashes, pull_requests) = (
      with own as (
        select ${toolCalls.produced} from ${toolCalls}
        where ${toolCalls.sessionId} = ${sessions.id} and ${toolCalls.produced} is not null and not ${IS_COPIED_CALL}
      ), links as (
        select link ->> 'url' as url, max(link ->> 'branchHash') as branch_hash
        from own, jsonb_array_elements(produced -> 'pullRequests') as link group by 1
      )
      select
        greatest(
          sum((produced #>> '{commits,count}')::bigint) filter (where produced #>> '{commits,isAmend}' is distinct from 'true'),
          least(count(produced -> 'commits'), 1)),
        count(distinct produced #>> '{edit,fileHash}'),
        coalesce(sum((produced #>> '{edit,added}')::bigint), 0),
        coalesce(sum((produced #>> '{edit,removed}')::bigint), 0),
        jsonb_agg(distinct produced -> 'branchHash') filter (where produced -> 'branchHash' is not null),
        (select jsonb_agg(jsonb_strip_nulls(jsonb_build_object('url', url, 'branchHash', branch_hash)) order by url) from links)
      from own
    )
    where ${isAnyOf(sessions.id, sessionIds)}`);
}
