import { and, eq, gt, not } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { usageWindows } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import type { Sited } from './condition';

export const causeOfWindow = (name: string | undefined, resetsAt: number | undefined): string => `${name} ${resetsAt}`;

/**
 * Sessions share a window. One that is hit needs no warning that it soon will be, and a later request that was let
 * through shows that it was lifted. That must be from the same host, since two accounts can reset at the same hour.
 */
export async function withWindowsSettled(tx: Db, all: Sited[], now: number): Promise<Sited[]> {
  if (!all.some(({ kind }) => kind === 'rate_limited')) return all;
  const allowed = await tx
    .select({ window: usageWindows, host: hosts.name })
    .from(usageWindows)
    .innerJoin(sessions, eq(sessions.id, usageWindows.sessionId))
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(and(gt(usageWindows.resetsAt, now), not(usageWindows.blocked)));
  const isLifted = ({ cause, since, host }: Sited): boolean =>
    allowed.some(
      (seen) =>
        seen.host === host && seen.window.at > since && causeOfWindow(seen.window.name, seen.window.resetsAt) === cause,
    );
  const standing = all.filter((found) => found.kind !== 'rate_limited' || !isLifted(found));
  const hit = new Set(standing.flatMap(({ kind, cause }) => (kind === 'rate_limited' ? cause : [])));
  return standing.filter(({ kind, cause }) => kind !== 'quota' || !hit.has(cause));
}
