import { eq } from 'drizzle-orm';
import { insertRows, isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { mcpServerStates } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { pipelined } from '@/db/transaction';
import type { Settings } from '@/lib/settings/settings';
import { check } from '../check';
import { isNote } from '../finding';
import { policyOf } from '../policy';
import { removalOf, withRemoval } from '../removal';
import { stateOf } from '../setup';
import { type Checked, endFixedAlerts, storeFindings } from './findings';
import { endRemovals } from './removals';
import { loadBaselines, loadSetups, type SessionWithHealth } from './setups';

async function storeServerStates(tx: Db, checked: Checked[]): Promise<void> {
  await tx.delete(mcpServerStates).where(
    isAnyOf(
      mcpServerStates.sessionId,
      checked.map(({ id }) => id),
    ),
  );
  const rows = checked.flatMap(({ id, setup, found }) => {
    const faults = found.filter((finding) => finding.code.startsWith('server_') && !isNote(finding));
    const missing = faults.flatMap(({ subject, at }) =>
      stateOf(setup, subject) === 'missing' ? { name: subject, state: 'missing', at } : [],
    );
    return [...setup.servers, ...missing].map(({ name, state, at }) => ({
      sessionId: id,
      server: name,
      state,
      at,
      isFault: faults.some(({ subject }) => subject === name),
    }));
  });
  await insertRows(tx, mcpServerStates, rows, { on: ['sessionId', 'server'] });
}

/**
 * Checks sessions against the policy and their project's usual setup, and stores the findings. The caller must have
 * locked them.
 */
export async function inspect(
  tx: Db,
  subjects: (SessionWithHealth & { mayAlert: boolean })[],
  settings: Settings,
  now: number,
): Promise<void> {
  const setups = await loadSetups(tx, subjects);
  if (setups.size === 0) return;
  const ids = [...setups.keys()];
  const [baselineOf, places] = await pipelined(
    loadBaselines(tx, ids),
    tx
      .select({ id: sessions.id, project: sessions.project, host: hosts.name })
      .from(sessions)
      .innerJoin(hosts, eq(hosts.id, sessions.hostId))
      .where(isAnyOf(sessions.id, ids)),
  );
  const alerting = new Set(subjects.flatMap(({ id, mayAlert }) => (mayAlert ? id : [])));

  const detected = places.flatMap((place): Checked[] => {
    const setup = setups.get(place.id);
    if (!setup) return [];
    const found = check(setup, policyOf(settings, place.project), baselineOf(place.id));
    return [{ ...place, setup, found, mayAlert: alerting.has(place.id) && !setup.isAttended }];
  });
  const current = await endRemovals(tx, detected, settings);
  const checked = detected.map(({ found, ...session }) => ({
    ...session,
    found: found.map((fault) => withRemoval(fault, removalOf(current, { ...session, server: fault.subject }))),
  }));
  // The servers' states keep an accepted loss as a fault, so that it shows again if the acceptance is undone.
  await pipelined(storeFindings(tx, checked, now), storeServerStates(tx, detected));
  await endFixedAlerts(
    tx,
    checked.filter(({ setup }) => !setup.isPartial),
    now,
  );
}
