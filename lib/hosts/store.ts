import { eq } from 'drizzle-orm';
import { greatest, insertRows, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { hosts } from '@/db/schema/hosts';
import { byText, mergeBy } from '@/lib/base/collections';
import { AppError, notFound } from '@/lib/base/errors';
import type { HostReport } from '@/lib/wire/batch';

/** A retired host that sends again is back in service. */
export async function storeHosts(tx: Db, reports: HostReport[], now: number): Promise<void> {
  const rows = mergeBy(
    reports,
    ({ id }) => id,
    (_earlier, later) => later,
  )
    .sort((a, b) => byText(a.id, b.id))
    .map(({ backlogBytes = 0, ...host }) => ({ backlogBytes, heardAt: now, retiredAt: null, ...host }));
  await insertRows(tx, hosts, rows, {
    on: ['id'],
    merge: { name: replace, agentVersion: replace, backlogBytes: replace, heardAt: greatest, retiredAt: replace },
  });
}

/** Hides a host from the list and keeps its sessions. Returns false if there is no such host. */
export async function retireHost(db: Db, id: string, now: number): Promise<boolean> {
  return (await db.update(hosts).set({ retiredAt: now }).where(eq(hosts.id, id)).returning()).length > 0;
}

export async function setAlwaysOn(db: Db, id: string, alwaysOn: boolean): Promise<void> {
  const [host] = await db.select().from(hosts).where(eq(hosts.id, id));
  if (!host) throw notFound('host');
  if (host.ephemeral && alwaysOn)
    throw new AppError('ephemeral', 'A CI pipeline is never offline, so it cannot be always on.');
  await db.update(hosts).set({ alwaysOn }).where(eq(hosts.id, id));
}
