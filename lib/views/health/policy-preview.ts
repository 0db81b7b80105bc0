import { desc } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { distinct } from '@/lib/health/check';
import { checkPolicy } from '@/lib/health/check-policy';
import { describeFault } from '@/lib/health/finding';
import { POLICY, type Policy, policyOf } from '@/lib/health/policy';
import { recentSessions } from '@/lib/health/store/policies';
import { loadSetups } from '@/lib/health/store/setups';
import type { ReadContext } from '@/lib/query/read-context';
import { withStates } from '@/lib/sessions/store/states';
import { loadSettings } from '@/lib/settings/store';
import { loadSummaries, sessionSummarySchema } from '../sessions/summary';

export const policyPreviewSchema = z.object({
  checked: z.int(),
  flagged: z.int(),
  items: z
    .array(z.object({ session: sessionSummarySchema, messages: z.array(z.string()) }))
    .describe('The newest 20 of the flagged sessions.'),
});

export type PolicyPreview = z.infer<typeof policyPreviewSchema>;

const SHOWN = 20;

export async function previewPolicy(
  db: Db,
  project: string,
  policy: Policy,
  readContext: ReadContext,
): Promise<PolicyPreview> {
  const settings = (await loadSettings(db)).with({ name: POLICY, project, value: policy });
  const recent = await recentSessions(db, project, readContext.now);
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
    readContext,
  );
  return {
    checked: recent.length,
    flagged: flagged.length,
    items: summaries.map((session) => ({ session, messages: shown.get(session.id) ?? [] })),
  };
}
