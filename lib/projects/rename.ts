import { and, eq, isNull, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { alertMembers, alerts, channels, projectTroubles, silences } from '@/db/schema/alerts';
import { sessions } from '@/db/schema/sessions';
import { settings } from '@/db/schema/settings';
import { contendedTransaction } from '@/db/transaction';
import { inProject } from '@/lib/alerts/conditions/condition';
import { REVIEW_LOCK } from '@/lib/alerts/lifecycle/review';
import { REPORTED_PROJECT, rebookSome } from '@/lib/costs/store/rebook';
import { HttpError } from '@/lib/http/errors';
import { TEAM } from '@/lib/settings/settings';
import { loadSettings, replaceSetting } from '@/lib/settings/store';
import { namesOf, PROJECT_NAMES, type Rename, UNKNOWN_PROJECT, withRename } from './names';

/** Also keeps the alerts from being reviewed while they are half moved. */
async function changeRenames(tx: Db, change: (renames: Rename[]) => Rename[]): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${REVIEW_LOCK})`);
  const renames = change(namesOf(await loadSettings(tx)).renames);
  await replaceSetting(tx, { name: PROJECT_NAMES, project: TEAM, value: { renames } });
}

/** In a merge the target keeps its own settings, and the others stay under the old name for a later split. */
async function moveSettings(tx: Db, { from, to }: Rename): Promise<void> {
  const [existing] = await tx.select({ id: sessions.id }).from(sessions).where(eq(sessions.project, to)).limit(1);
  if (!existing) {
    await tx.execute(sql`update ${settings} set project = ${to}
      where project = ${from} and name not in (select name from ${settings} where project = ${to})`);
  }
  await tx.update(silences).set({ project: to }).where(eq(silences.project, from));
  await tx
    .update(channels)
    .set({ projects: sql`(${channels.projects} - ${from}::text - ${to}::text) || to_jsonb(${to}::text)` })
    .where(sql`${channels.projects} ? ${from}`);
}

async function moveAlerts(tx: Db, { from, to }: Rename): Promise<void> {
  const [before, after] = [inProject('', from), inProject('', to)];
  await tx.update(alertMembers).set({ project: to }).where(eq(alertMembers.project, from));
  await tx.update(projectTroubles).set({ project: to }).where(eq(projectTroubles.project, from));
  await tx
    .update(alerts)
    .set({ cause: sql`left(${alerts.cause}, -length(${before})) || ${after}` })
    .where(and(isNull(alerts.resolvedAt), sql`right(${alerts.cause}, length(${before})) = ${before}`));
}

/** To a name that is in use, it is a merge. The newest sessions move now, and the rest in the background. */
export function renameProject(db: Db, rename: Rename): Promise<string[]> {
  const { from, to } = rename;
  return contendedTransaction(db, async (tx) => {
    await changeRenames(tx, (renames) => {
      const taken = renames.find((old) => old.from === from || (old.from === to && old.to !== from));
      if (taken) throw new HttpError(409, 'renamed', `${taken.from} is already a former name of ${taken.to}.`);
      return withRename(renames, rename);
    });
    await moveSettings(tx, rename);
    await moveAlerts(tx, rename);
    const moved = await rebookSome(tx, from);
    if (moved.length === 0) throw new HttpError(404, 'not_found', 'There is no project of this name.');
    return moved;
  });
}

/** The sessions that were reported under a former name go back to it, in the background. */
export function undoRename(db: Db, former: string): Promise<void> {
  return contendedTransaction(db, async (tx) => {
    const { current, former: known } = namesOf(await loadSettings(tx));
    if (!known.includes(former)) throw new HttpError(404, 'not_found', 'No project has this former name.');
    await changeRenames(tx, (renames) => renames.filter(({ from }) => from !== former));
    await tx
      .update(sessions)
      .set({ priceEdition: '' })
      .where(
        and(eq(sessions.project, current(former)), sql`coalesce(${REPORTED_PROJECT}, ${UNKNOWN_PROJECT}) = ${former}`),
      );
  });
}
