import { eq } from 'drizzle-orm';
import { greatest, insertRows, isAnyOf, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { hosts } from '@/db/schema/hosts';
import { byText, mergeBy } from '@/lib/base/collections';
import { AppError, notFound } from '@/lib/base/errors';
import type { HostReport } from '@/lib/wire/batch';
import { adoptName, NAME_MERGES } from './names';

/** The token that a batch was sent with. */
export interface SendingToken {
  id: string;
  personId: string | null;
}

export interface HostContact {
  host: HostReport;
  token?: SendingToken;
}

/** A retired host that sends again is back in service. */
export async function storeHosts(db: Db, contacts: HostContact[], now: number): Promise<void> {
  const rows = mergeBy(
    contacts,
    ({ host }) => host.id,
    (_earlier, later) => later,
  )
    .map(({ host: { id, name, agentVersion, ephemeral, backlogBytes = 0 }, token }) => ({
      id,
      name,
      agentVersion,
      ephemeral,
      backlogBytes,
      tokenId: token?.id ?? null,
      heardAt: now,
      nameHeardAt: now,
      retiredAt: null,
    }))
    .sort((a, b) => byText(a.id, b.id));
  await insertRows(db, hosts, rows, {
    on: ['id'],
    merge: {
      ...NAME_MERGES,
      ...mergeEach(['agentVersion', 'backlogBytes', 'tokenId', 'retiredAt'], replace),
      heardAt: greatest,
    },
  });
  for (const { host } of contacts) if (host.isLoggingIn) await adoptName(db, host, now);
}

const selectPersons = preparedForIds((db, ids) =>
  db.select({ id: hosts.id, personId: hosts.personId }).from(hosts).where(isAnyOf(hosts.id, ids)),
);

/** Says whose each batch is: the person of its token, or else the one that its host is assigned to. */
export async function withPersons<Contact extends HostContact>(
  db: Db,
  contacts: Contact[],
): Promise<(Contact & { personId: string | null })[]> {
  const assigned = await selectPersons(
    db,
    contacts.map(({ host }) => host.id),
  );
  const personOf = new Map(assigned.map(({ id, personId }) => [id, personId]));
  return contacts.map((contact) => ({
    ...contact,
    personId: contact.token?.personId ?? personOf.get(contact.host.id) ?? null,
  }));
}

/** Hides a host from the list and keeps its sessions. Returns false if there is no such host. */
export async function retireHost(db: Db, id: string, now: number): Promise<boolean> {
  return (await db.update(hosts).set({ retiredAt: now }).where(eq(hosts.id, id)).returning()).length > 0;
}

export async function setAlwaysOn(db: Db, id: string, alwaysOn: boolean): Promise<void> {
  if ((await loadHost(db, id)).ephemeral && alwaysOn)
    throw new AppError('ephemeral', 'A CI pipeline is never offline, so it cannot be always on.');
  await db.update(hosts).set({ alwaysOn }).where(eq(hosts.id, id));
}

export async function setPerson(db: Db, id: string, personId: string | null): Promise<void> {
  await db.update(hosts).set({ personId }).where(eq(hosts.id, id));
}

export async function loadHost(db: Db, id: string): Promise<typeof hosts.$inferSelect> {
  const [host] = await db.select().from(hosts).where(eq(hosts.id, id));
  if (!host) throw notFound('host');
  return host;
}
