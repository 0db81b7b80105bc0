import { eq, gt, max, min, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { SET_ASIDE_STEPS, type SetAsideStep, setAside } from '@/db/schema/set-aside';
import { toIso } from '@/lib/base/time';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';

export const setAsideSchema = z.object({
  id: z.string().describe('The id of the session.'),
  project: z.string().nullable().describe('Null if none of the session’s events could be stored.'),
  host: z.string().nullable(),
  steps: z.array(z.enum(SET_ASIDE_STEPS)).describe('The kinds of work that failed.'),
  events: z.int().describe('The number of events that are kept here and not yet stored in the session.'),
  reason: z.string().describe('Why the latest attempt failed.'),
  since: z.iso.datetime(),
  triedAt: z.iso.datetime(),
});

export type SetAsideSession = z.infer<typeof setAsideSchema>;

/** Lists each session that has work set aside once, in the order of their ids. */
export async function listSetAside(db: Db, { limit, cursor }: PageQuery): Promise<Page<SetAsideSession>> {
  const after = decodeCursor(cursor, z.tuple([z.string()]));
  const rows = await db
    .select({
      id: setAside.sessionId,
      project: max(sessions.project),
      host: max(sql`coalesce(${hosts.name}, ${setAside.host})`),
      steps: sql<SetAsideStep[]>`jsonb_agg(distinct ${setAside.step})`,
      events: sql`sum(${setAside.eventCount})`.mapWith(Number),
      reason: sql<string>`(array_agg(${setAside.reason} order by ${setAside.triedAt} desc))[1]`,
      since: min(setAside.at),
      triedAt: max(setAside.triedAt),
    })
    .from(setAside)
    .leftJoin(sessions, eq(sessions.id, setAside.sessionId))
    .leftJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(after && gt(setAside.sessionId, after[0]))
    .groupBy(setAside.sessionId)
    .orderBy(setAside.sessionId)
    .limit(limit + 1);
  return pageOf(
    rows,
    limit,
    (row) => ({ ...row, since: toIso(row.since ?? 0), triedAt: toIso(row.triedAt ?? 0) }),
    ({ id }) => [id],
  );
}
