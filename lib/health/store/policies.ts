import { and, desc, eq, gte, isNotNull, or } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { contendedTransaction } from '@/db/transaction';
import { chunksOf } from '@/lib/base/collections';
import { DAY } from '@/lib/base/time';
import type { Viewpoint } from '@/lib/query/read-context';
import { withStates } from '@/lib/sessions/store/states';
import { TEAM } from '@/lib/settings/settings';
import { loadSettings, replaceSetting } from '@/lib/settings/store';
import { loadSummaries, type SessionSummary } from '@/lib/views/sessions/summary';
import { distinct } from '../check';
import { checkPolicy } from '../check-policy';
import { describeFault } from '../finding';
import { POLICY, type Policy, policyOf } from '../policy';
import { inspect } from './inspect';
import { loadSetups } from './setups';

export interface Policies {
  team: Policy;
  projects: { project: string; policy: Policy }[];
}

export interface PolicyPreview {
  checked: number;
  flagged: number;
  /** The newest of those flagged. */
  items: { session: SessionSummary; messages: string[] }[];
}

const RECENT_MS = 7 * DAY;
const MAX_RECENT = 1000;
const SHOWN = 20;
const STEP = 100;

export async function listPolicies(db: Db): Promise<Policies> {
  const settings = await loadSettings(db);
  return {
    team: settings.own(POLICY, TEAM),
    projects: settings.projectsWith(POLICY).map((project) => ({ project, policy: settings.own(POLICY, project) })),
  };
}

/** Those that a change of this policy is held against. */
function recentSessions(db: Db, project: string, now: number): Promise<{ id: string; project: string }[]> {
  return db
    .select({ id: sessions.id, project: sessions.project })
    .from(sessions)
    .where(
      and(
        isNotNull(sessions.initKey),
        or(sessions.live, gte(sessions.lastEventAt, now - RECENT_MS)),
        project === TEAM ? undefined : eq(sessions.project, project),
      ),
    )
    .orderBy(desc(sessions.live), desc(sessions.lastEventAt))
    .limit(MAX_RECENT);
}

export async function previewPolicy(
  db: Db,
  project: string,
  policy: Policy,
  viewpoint: Viewpoint,
): Promise<PolicyPreview> {
  const settings = (await loadSettings(db)).with({ name: POLICY, project, value: policy });
  const recent = await recentSessions(db, project, viewpoint.now);
  const setups = await loadSetups(db, await withStates(db, recent));
  const flagged = recent.flatMap(({ id, project }) => {
    const setup = setups.get(id);
    const messages = setup ? distinct(checkPolicy(setup, policyOf(settings, project))).map(describeFault) : [];
    return messages.length > 0 ? [[id, messages] as const] : [];
  });
  const shown = new Map(flagged.slice(0, SHOWN));
  const summaries = await loadSummaries(
    db,
    { where: isAnyOf(sessions.id, [...shown.keys()]), orderBy: [desc(sessions.lastEventAt)], limit: SHOWN },
    viewpoint,
  );
  return {
    checked: recent.length,
    flagged: flagged.length,
    items: summaries.map((session) => ({ session, messages: shown.get(session.id) ?? [] })),
  };
}

/** Recent sessions get the findings that the preview showed. Only live ones raise an alert for them. */
export async function savePolicy(db: Db, project: string, policy: Policy, now: number): Promise<string[]> {
  await db.transaction((tx) => replaceSetting(tx, { name: POLICY, project, value: policy }));
  const ids = (await recentSessions(db, project, now)).map(({ id }) => id);
  for (const step of chunksOf(ids, STEP)) {
    await contendedTransaction(db, async (tx) => {
      const locked = await tx
        .select({ id: sessions.id, mayAlert: sessions.live })
        .from(sessions)
        .where(isAnyOf(sessions.id, step))
        .orderBy(sessions.id)
        .for('no key update');
      await inspect(tx, await withStates(tx, locked), await loadSettings(tx), now);
    });
  }
  return ids;
}
