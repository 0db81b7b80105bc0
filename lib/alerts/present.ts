import { countDistinct } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { alertMembers, alerts } from '@/db/schema/alerts';
import { distinctValues } from '@/lib/base/collections';
import { alertPath, eventPath } from '@/lib/base/paths';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import { loadContents } from '@/lib/events/store';
import type { ReadContext } from '@/lib/query/read-context';
import type { Content } from '@/lib/wire/event';
import { adviceFor, describeJob, describeMember, describeOthers, describePlace } from './describe';
import { type Incident, isPresent, type Member } from './lifecycle/alert';
import { MEMBERS_READ } from './lifecycle/store';
import { KINDS } from './rules';
import { SEVERITIES } from './severity';

export const ALERT_STATES = ['firing', 'acknowledged', 'resolved'] as const;

/** An alert as the API gives it and as channels receive it. */
export const alertSchema = z.object({
  id: z.string(),
  kind: z.enum(KINDS),
  state: z.enum(ALERT_STATES),
  severity: z.enum(SEVERITIES),
  silenced: z.boolean(),
  summary: z.string().describe('`what` and `where` in one line.'),
  what: z.string(),
  where: z.string(),
  advice: z.string().describe('What to try.'),
  sessionIds: z.array(z.string()).describe('The sessions among the latest 1,000 members of the alert.'),
  sessionCount: z.int().describe('The number of sessions among all of its members.'),
  projects: z.array(z.string()),
  hosts: z.array(z.string()),
  jobs: z.array(z.string()),
  pid: z.int().nullable().describe('The process id on the host, if the alert is about one session of `runvigil run`.'),
  since: z.iso.datetime().describe('When the problem began.'),
  firedAt: z.iso.datetime(),
  acknowledgedAt: z.iso.datetime().nullable(),
  clearsAt: z.iso
    .datetime()
    .nullable()
    .describe('Set while the problem is gone: when the alert resolves unless it returns.'),
  resolvedAt: z.iso.datetime().nullable(),
  ending: z.enum(alerts.ending.enumValues).nullable().describe('Why it was resolved. Null while it is open.'),
  url: z.string().describe('The page of the alert.'),
  eventUrl: z.string().nullable().describe('The event that shows the problem. Null if the alert has no session.'),
});

export type Alert = z.infer<typeof alertSchema>;

export type DetailOf = (member: Member) => Content | undefined;

export async function loadDetails(db: Db, members: Member[], { seesContent }: ReadContext): Promise<DetailOf> {
  const keys = members.flatMap(({ sessionId, eventKey }) =>
    seesContent && sessionId && eventKey ? { sessionId, key: eventKey } : [],
  );
  const contentOf = await loadContents(db, keys);
  return ({ sessionId, eventKey }) => contentOf(sessionId, eventKey);
}

/** An alert is described by its newest member that still has the problem, or else by its newest member. */
const mainMemberOf = ({ members }: Incident): Member => (members.findLast(isPresent) ?? members.at(-1)) as Member;

function present(
  incident: Incident,
  detailOf: DetailOf,
  countedSessions: number | undefined,
  { publicUrl, now }: ReadContext,
): Alert {
  const { id, kind, severity, silenced, since, firedAt, acknowledgedAt, clearsAt, resolvedAt, ending } = incident.alert;
  const { members } = incident;
  const mainMember = mainMemberOf(incident);
  const [sessionIds, projects, hosts, jobs] = (['sessionId', 'project', 'host', 'job'] as const).map((field) =>
    distinctValues(members.map((member) => member[field])),
  ) as [string[], string[], string[], string[]];
  const what = describeMember(kind, mainMember, now, detailOf(mainMember)) + describeOthers(kind, mainMember, members);
  const sessionCount = countedSessions ?? sessionIds.length;
  const pid = sessionCount === 1 ? mainMember.pid : null;
  const where = describePlace(sessionCount, projects, hosts, pid) + describeJob(members);
  return {
    id,
    kind,
    state: resolvedAt !== null ? 'resolved' : acknowledgedAt !== null ? 'acknowledged' : 'firing',
    severity,
    silenced,
    summary: `${what} (${where})`,
    what,
    where,
    advice: adviceFor(kind, mainMember),
    sessionIds,
    sessionCount,
    projects,
    hosts,
    jobs,
    pid,
    since: toIso(since),
    firedAt: toIso(firedAt),
    acknowledgedAt: toIsoOrNull(acknowledgedAt),
    clearsAt: toIsoOrNull(clearsAt),
    resolvedAt: toIsoOrNull(resolvedAt),
    ending,
    url: publicUrl + alertPath(id),
    eventUrl: mainMember.sessionId && publicUrl + eventPath(mainMember.sessionId, mainMember.eventKey),
  };
}

/** Only an alert's latest members are loaded, so the sessions of a large alert are counted in the database. */
async function countSessions(db: Db, alertIds: string[]): Promise<Map<string, number>> {
  if (alertIds.length === 0) return new Map();
  const rows = await db
    .select({ id: alertMembers.alertId, sessions: countDistinct(alertMembers.sessionId) })
    .from(alertMembers)
    .where(isAnyOf(alertMembers.alertId, alertIds))
    .groupBy(alertMembers.alertId);
  return new Map(rows.map(({ id, sessions }) => [id, sessions]));
}

export async function presentAlerts(db: Db, incidents: Incident[], readContext: ReadContext): Promise<Alert[]> {
  const detailOf = await loadDetails(db, incidents.map(mainMemberOf), readContext);
  const counts = await countSessions(
    db,
    incidents.flatMap(({ alert, members }) => (members.length >= MEMBERS_READ ? alert.id : [])),
  );
  return incidents.map((incident) => present(incident, detailOf, counts.get(incident.alert.id), readContext));
}
