import { gte, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { DAY } from '@/lib/base/time';
import type { ReadContext } from '@/lib/query/read-context';
import type { Status } from '@/lib/sessions/status/reason';
import { causeGroupSchema, causeGroupsOf } from './cause-groups';
import { HAS_OPEN_FINDING, loadSummariesOf, type SessionSummary, sessionSummarySchema } from './summary';

const sectionSchema = z.object({ items: z.array(sessionSummarySchema), total: z.int() });

export const overviewSchema = z.object({
  attention: sectionSchema
    .extend({ groups: z.array(causeGroupSchema).describe('The sessions in `items`, grouped by their cause.') })
    .describe(
      'Sessions that are waiting, stuck, rate-limited or retrying, or that failed, were lost or had an error finding in the last day.',
    ),
  live: sectionSchema.describe('The other live sessions.'),
  finished: z.array(sessionSummarySchema).describe('The latest of the remaining sessions.'),
  doubtful: z.int().describe('The number of sessions that succeeded with a doubt in the last day.'),
  hasSessions: z.boolean(),
});

export type Overview = z.infer<typeof overviewSchema>;

/** An overview that holds something else, such as an id, in place of each session. */
export type OverviewOf<Session> = Omit<Overview, 'attention' | 'live' | 'finished'> & {
  [Name in 'attention' | 'live']: Omit<Overview[Name], 'items'> & { items: Session[] };
} & { finished: Session[] };

const RECENT_MS = DAY;
const SECTION_ROWS = 20;
const FINISHED_ROWS = 5;

/** The overview lists these statuses in this order. */
const STALLED_STATUSES: Status[] = ['waiting', 'stuck', 'rate_limited', 'retrying'];
const FAILED_STATUSES: Status[] = ['failed', 'lost'];

const idsOf = (where: SQL, orderBy: SQL, limit: number): SQL =>
  sql`to_jsonb(array(select id from ${sessions} where ${where} order by ${orderBy} limit ${limit}))`;

const listOf = (statuses: Status[]): SQL => sql.raw(`array['${statuses.join("', '")}']`);

const [STALLED, FAILED] = [listOf(STALLED_STATUSES), listOf(FAILED_STATUSES)];
const URGENCY = sql`coalesce(array_position(${STALLED}, status), case when status = any(${FAILED}) then 10 else 11 end)`;
const NEWEST_FIRST = sql`started_at desc, id desc`;

interface Chosen extends Pick<OverviewOf<string>, 'live' | 'finished' | 'doubtful'> {
  attention: Omit<Overview['attention'], 'items'>;
}

/** This is one statement, so that a session whose status changes meanwhile appears in exactly one section. */
async function selectIds(db: Db, now: number): Promise<Chosen> {
  const isRecent = gte(sessions.lastEventAt, now - RECENT_MS);
  const isHealthy = sql`id not in (select id from needing)`;
  const [chosen] = await db.execute(sql`
    with needing as materialized (
      select id, live from ${sessions} where status = any(${STALLED}) or (status = any(${FAILED}) and ${isRecent})
      union select id, live from ${sessions} where ${isRecent} and ${HAS_OPEN_FINDING})
    select
      jsonb_build_object(
        'groups', ${causeGroupsOf(sql`id = any(array(select id from needing))`, [URGENCY, NEWEST_FIRST], SECTION_ROWS)},
        'total', (select count(*) from needing)) as attention,
      jsonb_build_object(
        'items', ${idsOf(sql`live and ${isHealthy}`, NEWEST_FIRST, SECTION_ROWS)},
        'total', (select count(*) from ${sessions} where live) - (select count(*) from needing where live)) as live,
      ${idsOf(sql`not live and ${isHealthy}`, sql`last_event_at desc`, FINISHED_ROWS)} as finished,
      (select count(*)::int from ${sessions} where ${isRecent} and doubts is not null) as doubtful`);
  return chosen as unknown as Chosen;
}

export async function loadOverview(db: Db, readContext: ReadContext): Promise<Overview> {
  const { attention, live, finished, doubtful } = await selectIds(db, readContext.now);
  const attentionIds = attention.groups.flatMap(({ sessionIds }) => sessionIds);
  const ids = [...attentionIds, ...live.items, ...finished];
  const byId = new Map((await loadSummariesOf(db, ids, readContext)).map((session) => [session.id, session]));
  const shown = (some: string[]): SessionSummary[] => some.flatMap((id) => byId.get(id) ?? []);
  return {
    attention: { ...attention, items: shown(attentionIds) },
    live: { items: shown(live.items), total: live.total },
    finished: shown(finished),
    doubtful,
    hasSessions: ids.length > 0,
  };
}
