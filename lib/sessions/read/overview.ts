import { and, count, desc, eq, gte, inArray, not, or, type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import type { Viewpoint } from '@/lib/access/viewpoint';
import { DAY } from '@/lib/time';
import type { Status } from '../status/reason';
import { HAS_OPEN_FINDING, loadSummaries, type SessionSummary } from './summary';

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

async function section(db: Db, where: SQL | undefined, orderBy: SQL[], viewpoint: Viewpoint): Promise<Section> {
  const items = await loadSummaries(
    db,
    { where, orderBy: [...orderBy, desc(sessions.id)], limit: SECTION_ROWS },
    viewpoint,
  );
  if (items.length < SECTION_ROWS) return { items, total: items.length };
  const [all] = await db.select({ total: count() }).from(sessions).where(where);
  return { items, total: all?.total ?? items.length };
}

export async function loadOverview(db: Db, viewpoint: Viewpoint): Promise<Overview> {
  const isRecent = gte(sessions.lastEventAt, viewpoint.now - RECENT_MS);
  const needsAttention = sql`${or(
    inArray(sessions.status, OPEN_TROUBLE),
    and(isRecent, or(inArray(sessions.status, BAD_ENDS), HAS_OPEN_FINDING)),
  )}`;
  const urgency = sql`coalesce(
    array_position(${sql.param(OPEN_TROUBLE)}::text[], ${sessions.status}),
    case when ${inArray(sessions.status, BAD_ENDS)} then 10 else 11 end)`;

  const isCalm = not(needsAttention);
  const [attention, live, finished] = await Promise.all([
    section(db, needsAttention, [urgency, desc(sessions.startedAt)], viewpoint),
    section(db, and(eq(sessions.live, true), isCalm), [desc(sessions.startedAt)], viewpoint),
    loadSummaries(
      db,
      { where: and(not(sessions.live), isCalm), orderBy: [desc(sessions.lastEventAt)], limit: FINISHED_ROWS },
      viewpoint,
    ),
  ]);
  return { attention, live, finished, hasSessions: attention.total + live.total + finished.length > 0 };
}
