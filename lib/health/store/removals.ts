import { and, eq, gt, gte, inArray, like, ne, type SQL, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import type { Db } from '@/db/database';
import { findings } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { retryingTransaction } from '@/db/transaction';
import { AppError } from '@/lib/base/errors';
import type { Settings } from '@/lib/settings/settings';
import { loadSettings, patchSetting } from '@/lib/settings/store';
import { policyOf } from '../policy';
import { activeRemoval, hasReturned, isRequired, REMOVALS, type Removal, removalKey } from '../removal';
import type { ServerPlace } from '../servers';
import { ALERT_FOR_MS, type Checked } from './findings';
import { loadServerHistories } from './server-history';

const storeRemoval = (tx: Db, place: ServerPlace, removal: Removal | null): Promise<void> =>
  patchSetting(tx, { name: REMOVALS, project: place.project, value: { [removalKey(place)]: removal } });

/** Changes some of the findings about a server in one place, and returns their sessions. */
async function updateFindings(
  tx: Db,
  { server, project, host }: ServerPlace,
  where: SQL | undefined,
  change: PgUpdateSetSource<typeof findings>,
): Promise<string[]> {
  const ofPlace = tx
    .select({ id: sessions.id })
    .from(sessions)
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(and(eq(sessions.project, project), eq(hosts.name, host)));
  const isAboutServer = and(eq(findings.subject, server), like(findings.code, 'server%'));
  const changed = await tx
    .update(findings)
    .set(change)
    .where(and(isAboutServer, ne(findings.code, 'server_required'), inArray(findings.sessionId, ofPlace), where))
    .returning({ id: findings.sessionId });
  return changed.map(({ id }) => id);
}

/** A failure stays a finding of the session that had it, but its alert ends too. */
async function accept(tx: Db, place: ServerPlace, removal: Removal): Promise<string[]> {
  await storeRemoval(tx, place, removal);
  await updateFindings(tx, place, gt(findings.alertUntil, removal.acceptedAt), { alertUntil: removal.acceptedAt });
  const isCovered = and(eq(findings.code, 'server_gone'), gte(findings.at, removal.since));
  return updateFindings(tx, place, isCovered, { code: 'server_removed', isError: false });
}

/** Accepts that these hosts have lost the server on purpose. It returns the sessions whose findings changed. */
export function acceptRemoval(
  db: Db,
  { server, project, hosts: hostNames }: Omit<ServerPlace, 'host'> & { hosts: string[] },
  now: number,
): Promise<string[]> {
  return retryingTransaction(db, async (tx) => {
    const settings = await loadSettings(tx);
    const histories = await loadServerHistories(tx, { from: 0, project, server });
    const changed: string[][] = [];
    for (const host of new Set(hostNames)) {
      const lost = histories.find((history) => history.host === host && history.isLost);
      if (!lost)
        throw new AppError('not_found', `The host ${host} has not lost the MCP server ${server} in ${project}.`);
      if (isRequired(policyOf(settings, project), server, lost.state))
        throw new AppError(
          'required_by_policy',
          `The policy requires ${server} in ${project}. An admin must change the policy first.`,
        );
      if (!activeRemoval(settings, lost)) changed.push(await accept(tx, lost, { since: lost.since, acceptedAt: now }));
    }
    return changed.flat();
  });
}

/** Restores the findings and the alerts that accepting ended. It returns the sessions whose findings changed. */
export function undoRemoval(db: Db, place: ServerPlace): Promise<string[]> {
  return retryingTransaction(db, async (tx) => {
    const removal = activeRemoval(await loadSettings(tx), place);
    if (!removal) throw new AppError('not_found', 'This removal is not accepted, or the server has since returned.');
    await storeRemoval(tx, place, null);
    await updateFindings(tx, place, eq(findings.alertUntil, removal.acceptedAt), {
      alertUntil: sql`${findings.raisedAt} + ${`${ALERT_FOR_MS} milliseconds`}::interval`,
    });
    const isCovered = and(eq(findings.code, 'server_removed'), gte(findings.at, removal.since));
    return updateFindings(tx, place, isCovered, { code: 'server_gone', isError: true });
  });
}

/** Ends the removals of the servers that these sessions have again, and returns the settings as they then are. */
export async function endRemovals(tx: Db, checked: Checked[], before: Settings): Promise<Settings> {
  let settings = before;
  for (const { project, host, setup } of checked) {
    for (const status of setup.servers) {
      const place = { server: status.name, project, host };
      const removal = activeRemoval(settings, place);
      if (!removal || !hasReturned(removal, status)) continue;
      await storeRemoval(tx, place, { ...removal, returnedAt: status.at });
      settings = await loadSettings(tx);
    }
  }
  return settings;
}
