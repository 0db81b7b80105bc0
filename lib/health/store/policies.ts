import { and, desc, eq, gte, isNotNull, or } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { DAY } from '@/lib/base/time';
import { TEAM } from '@/lib/settings/settings';
import { loadSettings } from '@/lib/settings/store';
import { POLICY, policySchema } from '../policy';

export const policiesSchema = z.object({
  team: policySchema,
  projects: z.array(z.object({ project: z.string(), policy: policySchema })),
});

export type Policies = z.infer<typeof policiesSchema>;

const RECENT_MS = 7 * DAY;
const MAX_RECENT = 1000;

export async function listPolicies(db: Db): Promise<Policies> {
  const settings = await loadSettings(db);
  return {
    team: settings.own(POLICY, TEAM),
    projects: settings.projectsWith(POLICY).map((project) => ({ project, policy: settings.own(POLICY, project) })),
  };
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
