// Lists what the CLI has shown that this release does not know, so that a change in its protocol is noticed.
import { and, count, eq, isNotNull, sql } from 'drizzle-orm';
import compare from 'semver/functions/compare.js';
import valid from 'semver/functions/valid.js';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { protocolUnknowns } from '@/db/schema/health';
import { sessions } from '@/db/schema/sessions';
import { byText } from '@/lib/base/collections';
import { toIso } from '@/lib/base/time';
import { CHECKED_CLI_VERSION, isKnownType } from '@/lib/stream/known';
import { type HealthScope, inScope } from './scope';

export const unknownSchema = z.object({
  kind: z.enum(['message', 'ending', 'version']).describe('A message type, a terminal reason or a CLI version.'),
  name: z.string(),
  events: z.int().nullable().describe('The number of events that showed it. Null for a version.'),
  sessions: z.int(),
  exampleSessionId: z.string().describe('The session that showed it and was active last.'),
  lastSeenAt: z.iso.datetime().describe('When that session was last active.'),
});

export type ProtocolUnknown = z.infer<typeof unknownSchema>;

const MAX_UNKNOWNS = 100;

/** An unknown ending may hide a failure, so it matters most. */
const KINDS_IN_ORDER = ['ending', 'message', 'version'];

const OF_SESSIONS = {
  sessions: count(),
  exampleSessionId: sql<string>`(array_agg(${sessions.id} order by ${sessions.lastEventAt} desc, ${sessions.id}))[1]`,
  lastSeenAt: sql`max(${sessions.lastEventAt})`.mapWith(sessions.lastEventAt),
};

const isKnownVersion = (version: string): boolean =>
  valid(version) !== null && compare(version, CHECKED_CLI_VERSION) <= 0;

export async function loadUnknowns(db: Db, scope: HealthScope): Promise<ProtocolUnknown[]> {
  const { kind, name } = protocolUnknowns;
  const inEvents = await db
    .select({ kind, name, events: sql`sum(${protocolUnknowns.count})`.mapWith(Number), ...OF_SESSIONS })
    .from(protocolUnknowns)
    .innerJoin(sessions, eq(sessions.id, protocolUnknowns.sessionId))
    .where(inScope(scope))
    .groupBy(kind, name);
  const versions = await db
    .select({ name: sql<string>`${sessions.version}`, ...OF_SESSIONS })
    .from(sessions)
    .where(and(inScope(scope), isNotNull(sessions.version)))
    .groupBy(sessions.version);

  return [
    ...inEvents.filter((row) => row.kind !== 'message' || !isKnownType(row.name)),
    ...versions
      .filter((row) => !isKnownVersion(row.name))
      .map((row) => ({ kind: 'version' as const, events: null, ...row })),
  ]
    .sort(
      (a, b) =>
        KINDS_IN_ORDER.indexOf(a.kind) - KINDS_IN_ORDER.indexOf(b.kind) ||
        b.sessions - a.sessions ||
        byText(a.name, b.name),
    )
    .slice(0, MAX_UNKNOWNS)
    .map((row) => ({ ...row, lastSeenAt: toIso(row.lastSeenAt) }));
}
