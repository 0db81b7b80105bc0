import { createHash } from 'node:crypto';
import { and, desc, eq, gte, isNotNull, or, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { AppError } from '@/lib/base/errors';
import { isSameData } from '@/lib/base/json';
import { DAY } from '@/lib/base/time';
import { TEAM } from '@/lib/settings/settings';
import { loadSettings, replaceSetting } from '@/lib/settings/store';
import { POLICY, type Policy, policySchema } from '../policy';

const revision = z.int().describe('Changes whenever the policy does. It is 0 where there is no policy.');

export const policiesSchema = z.object({
  team: policySchema,
  teamRevision: revision,
  projects: z.array(z.object({ project: z.string(), policy: policySchema, revision })),
});

export type Policies = z.infer<typeof policiesSchema>;

const RECENT_MS = 7 * DAY;
const MAX_RECENT = 1000;
const POLICY_LOCK = 0x706c6379;

/** A revision is a hash, so none is stored. It is stable because Postgres returns JSON keys in a fixed order. */
function revisionOf(stored: Policy): number {
  if (Object.keys(stored).length === 0) return 0;
  return createHash('sha256').update(JSON.stringify(stored)).digest().readUIntBE(0, 6);
}

export async function listPolicies(db: Db): Promise<Policies> {
  const settings = await loadSettings(db);
  const team = settings.own(POLICY, TEAM);
  const projects = settings.projectsWith(POLICY).map((project) => {
    const policy = settings.own(POLICY, project);
    return { project, policy, revision: revisionOf(policy) };
  });
  return { team, teamRevision: revisionOf(team), projects };
}

/** With a `revision`, it refuses to replace another one. Sending the same policy twice is not a conflict. */
export function storePolicy(db: Db, project: string, policy: Policy, revision?: number): Promise<void> {
  return db.transaction(async (tx) => {
    // A project may have no row to lock yet.
    await tx.execute(sql`select pg_advisory_xact_lock(${POLICY_LOCK})`);
    const stored = (await loadSettings(tx)).own(POLICY, project);
    if (revision !== undefined && revision !== revisionOf(stored) && !isSameData(stored, policy))
      throw new AppError(
        'stale_revision',
        'This policy has changed since you loaded it, so your changes were not saved.',
      );
    await replaceSetting(tx, { name: POLICY, project, value: policy });
  });
}

/** Returns the sessions that are checked again when this project's policy changes. */
export function recentSessions(db: Db, project: string, now: number): Promise<{ id: string; project: string }[]> {
  return db
    .select({ id: sessions.id, project: sessions.project })
    .from(sessions)
    .where(
      and(
        or(isNotNull(sessions.initKey), isNotNull(sessions.version)),
        or(sessions.live, gte(sessions.lastEventAt, now - RECENT_MS)),
        project === TEAM ? undefined : eq(sessions.project, project),
      ),
    )
    .orderBy(desc(sessions.live), desc(sessions.lastEventAt))
    .limit(MAX_RECENT);
}
