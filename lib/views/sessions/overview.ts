import { and, desc, gte, inArray, not, or, type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { DAY } from '@/lib/base/time';
import type { ReadContext } from '@/lib/query/read-context';
import type { Status } from '@/lib/sessions/status/reason';
import { HAS_OPEN_FINDING, loadSummariesOf, type SessionSummary } from './summary';

export interface Section<Session = SessionSummary> {
  items: Session[];
  total: number;
}

export interface Overview<Session = SessionSummary> {
  /** In trouble now, or ended badly or with a fault in its set-up in the last day. */
  attention: Section<Session>;
  /** Live and well. */
  live: Section<Session>;
  /** The latest of the rest, so that a run does not vanish from the page as it ends. */
  finished: Session[];
  hasSessions: boolean;
}

const RECENT_MS = DAY;
const SECTION_ROWS = 20;
const FINISHED_ROWS = 5;

/** Most urgent first. */
const OPEN_TROUBLE: Status[] = ['stuck', 'rate_limited', 'retrying'];
const BAD_ENDS: Status[] = ['failed', 'lost'];

const idsOf = (where: SQL | undefined, orderBy: SQL[], limit: number): SQL =>
  sql`to_jsonb(array(select ${sessions.id} from ${sessions} where ${where} order by ${sql.join(orderBy, sql`, `)} limit ${limit}))`;

const sectionOf = (where: SQL | undefined, orderBy: SQL[]): SQL =>
  sql`jsonb_build_object(
    'items', ${idsOf(where, [...orderBy, desc(sessions.id)], SECTION_ROWS)},
    'total', (select count(*) from ${sessions} where ${where}))`;

/** In one statement, so that a session which moves meanwhile is in exactly one section. */
async function choose(db: Db, now: number): Promise<Omit<Overview<string>, 'hasSessions'>> {
  const isRecent = gte(sessions.lastEventAt, now - RECENT_MS);
  const needsAttention = sql`${or(
    inArray(sessions.status, OPEN_TROUBLE),
    and(isRecent, or(inArray(sessions.status, BAD_ENDS), HAS_OPEN_FINDING)),
  )}`;
  const urgency = sql`coalesce(
    array_position(${sql.param(OPEN_TROUBLE)}::text[], ${sessions.status}),
    case when ${inArray(sessions.status, BAD_ENDS)} then 10 else 11 end)`;
  const isCalm = not(needsAttention);
  const [chosen] = await db.execute(sql`select
    ${sectionOf(needsAttention, [urgency, desc(sessions.startedAt)])} as attention,
    ${sectionOf(and(sql`${sessions.live}`, isCalm), [desc(sessions.startedAt)])} as live,
    ${idsOf(and(not(sessions.live), isCalm), [desc(sessions.lastEventAt)], FINISHED_ROWS)} as finished`);
  return chosen as Omit<Overview<string>, 'hasSessions'>;
}

export async function loadOverview(db: Db, readContext: ReadContext): Promise<Overview> {
  const { attention, live, finished } = await choose(db, readContext.now);
  const ids = [...attention.items, ...live.items, ...finished];
  const byId = new Map((await loadSummariesOf(db, ids, readContext)).map((session) => [session.id, session]));
  const shown = (some: string[]): SessionSummary[] => some.flatMap((id) => byId.get(id) ?? []);
  return {
    attention: { items: shown(attention.items), total: attention.total },
    live: { items: shown(live.items), total: live.total },
    finished: shown(finished),
    hasSessions: ids.length > 0,
  };
}
