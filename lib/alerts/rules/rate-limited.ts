import { and, eq, gt, not } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { usageWindows } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import type { LocatedCondition } from '../condition';
import { defineRule } from '../rule';
import { adviseOnStatus, describeStatus, statusEvidence } from './shared/status-evidence';
import { causeOfWindow, liveWindows, ofWindow } from './shared/usage-window';

/** A later request that was allowed lifts the limit. It must come from the same host, as two accounts can reset together. */
async function withoutLifted(db: Db, conditions: LocatedCondition[], now: number): Promise<LocatedCondition[]> {
  const allowed = await db
    .select({ window: usageWindows, host: hosts.name })
    .from(usageWindows)
    .innerJoin(sessions, eq(sessions.id, usageWindows.sessionId))
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(and(gt(usageWindows.resetsAt, now), not(usageWindows.blocked)));
  const isLifted = ({ cause, since, host }: LocatedCondition): boolean =>
    allowed.some((seen) => seen.host === host && seen.window.at > since && causeOfWindow(seen.window) === cause);
  return conditions.filter((condition) => condition.kind !== 'rate_limited' || !isLifted(condition));
}

export const rateLimited = defineRule({
  kind: 'rate_limited',
  label: 'Rate limited',
  firesWhen: 'A usage limit refuses a request. It resolves at the reset.',
  severity: 'critical',
  thresholds: {},
  lifecycle: { spansEvents: true, notifiesOnExpiry: true },

  checksAfterHistory: true,
  checkSession: ({ state }, { enabled }) =>
    liveWindows(state)
      .filter(({ blocked }) => blocked && enabled)
      .map((window) =>
        ofWindow(window, statusEvidence({ code: 'usage_limit', window: window.name, resetsAt: window.resetsAt })),
      ),

  filter: async (conditions, { db, now }) =>
    conditions.some(({ kind }) => kind === 'rate_limited') ? withoutLifted(db, conditions, now) : conditions,

  describe: describeStatus,
  advise: adviseOnStatus,
});
