import { countDistinct } from 'drizzle-orm';
import { hasKeyIn, isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { alertMembers } from '@/db/schema/alerts';
import { eventContents } from '@/db/schema/events';
import { compoundKey, distinctValues } from '@/lib/base/collections';
import { alertPath, eventPath } from '@/lib/base/paths';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import type { Viewpoint } from '@/lib/query/read-context';
import type { Content } from '@/lib/wire/event';
import { type Ending, type Incident, isPresent, type Member } from './lifecycle/alert';
import { MEMBERS_READ } from './lifecycle/store';
import { adviceFor } from './read/advice';
import { describeMember, describePlace, otherFaults } from './read/describe';
import type { Kind, Severity } from './rules/catalogue';

export const ALERT_STATES = ['firing', 'acknowledged', 'resolved'] as const;

export interface Alert {
  id: string;
  kind: Kind;
  state: (typeof ALERT_STATES)[number];
  severity: Severity;
  silenced: boolean;
  /** `what` and `where` in one line. */
  summary: string;
  what: string;
  where: string;
  advice: string;
  /** Of its latest thousand members. */
  sessionIds: string[];
  sessionCount: number;
  projects: string[];
  hosts: string[];
  since: string;
  firedAt: string;
  acknowledgedAt: string | null;
  resolvedAt: string | null;
  ending: Ending | null;
  /** The alert's own page, and the event that shows it where there is one. */
  url: string;
  eventUrl: string | null;
}

export type DetailOf = (member: Member) => Content | undefined;

export async function loadDetails(db: Db, members: Member[], { seesContent }: Viewpoint): Promise<DetailOf> {
  const keys = members.flatMap(({ sessionId, eventKey }) =>
    seesContent && sessionId && eventKey ? { sessionId, key: eventKey } : [],
  );
  const rows = keys.length === 0 ? [] : await db.select().from(eventContents).where(hasKeyIn(eventContents, keys));
  const contents = new Map(
    rows.map(({ sessionId, key, content }) => [compoundKey(sessionId, key), content as Content]),
  );
  return ({ sessionId, eventKey }) => contents.get(compoundKey(sessionId ?? '', eventKey ?? ''));
}

/** The newest that is still in trouble speaks for all. */
const leadOf = ({ members }: Incident): Member => (members.findLast(isPresent) ?? members.at(-1)) as Member;

function present(
  incident: Incident,
  detailOf: DetailOf,
  sessionsInAll: number | undefined,
  { publicUrl, now }: Viewpoint,
): Alert {
  const { id, kind, severity, silenced, since, firedAt, acknowledgedAt, resolvedAt, ending } = incident.alert;
  const { members } = incident;
  const lead = leadOf(incident);
  const [sessionIds, projects, hosts] = (['sessionId', 'project', 'host'] as const).map((field) =>
    distinctValues(members.map((member) => member[field])),
  ) as [string[], string[], string[]];
  const what = describeMember(lead, now, detailOf(lead)) + otherFaults(lead.sign, members);
  const sessionCount = sessionsInAll ?? sessionIds.length;
  const where = describePlace(sessionCount, projects, hosts);
  return {
    id,
    kind,
    state: resolvedAt !== null ? 'resolved' : acknowledgedAt !== null ? 'acknowledged' : 'firing',
    severity,
    silenced,
    summary: `${what} (${where})`,
    what,
    where,
    advice: adviceFor(lead.sign),
    sessionIds,
    sessionCount,
    projects,
    hosts,
    since: toIso(since),
    firedAt: toIso(firedAt),
    acknowledgedAt: toIsoOrNull(acknowledgedAt),
    resolvedAt: toIsoOrNull(resolvedAt),
    ending,
    url: publicUrl + alertPath(id),
    eventUrl: lead.sessionId && publicUrl + eventPath(lead.sessionId, lead.eventKey),
  };
}

async function countSessions(db: Db, alertIds: string[]): Promise<Map<string, number>> {
  if (alertIds.length === 0) return new Map();
  const rows = await db
    .select({ id: alertMembers.alertId, sessions: countDistinct(alertMembers.sessionId) })
    .from(alertMembers)
    .where(isAnyOf(alertMembers.alertId, alertIds))
    .groupBy(alertMembers.alertId);
  return new Map(rows.map(({ id, sessions }) => [id, sessions]));
}

export async function presentAlerts(db: Db, incidents: Incident[], viewpoint: Viewpoint): Promise<Alert[]> {
  const detailOf = await loadDetails(db, incidents.map(leadOf), viewpoint);
  const counts = await countSessions(
    db,
    incidents.flatMap(({ alert, members }) => (members.length >= MEMBERS_READ ? alert.id : [])),
  );
  return incidents.map((incident) => present(incident, detailOf, counts.get(incident.alert.id), viewpoint));
}
