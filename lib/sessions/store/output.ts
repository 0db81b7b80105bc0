import { sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { toolCalls } from '@/db/schema/tool-calls';
import type { CallOutput, PullRequestLink } from '@/lib/wire/output';
import type { SessionChanges } from '../fold/changes';
import { IS_COPIED_CALL } from './tool-calls';

declare module '@/db/json' {
  interface JsonTypes {
    callOutput: CallOutput;
    pullRequests: PullRequestLink[];
  }
}

export const changesOutput = ({ callEvents }: SessionChanges): boolean =>
  callEvents.some(({ meta }) => meta.kind === 'user' && meta.results.some(({ produced }) => produced));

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
