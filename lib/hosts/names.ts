// Decides what a host is called. Machines that share a home folder are one host and report different names, so a host
// keeps its name for as long as any of them reports it.
import { and, eq, isNotNull } from 'drizzle-orm';
import type { Merge } from '@/db/bulk';
import type { Db } from '@/db/database';
import { hosts } from '@/db/schema/hosts';
import { DAY } from '@/lib/base/time';
import type { HostReport } from '@/lib/wire/batch';

export const NAME_KEPT_MS = 7 * DAY;

const IS_SAME = 'excluded.name = hosts.name';

/** This is never true of a name that was chosen in the dashboard, whose `name_heard_at` is null. */
const IS_OUTDATED = `hosts.name_heard_at <= excluded.heard_at - interval '${NAME_KEPT_MS} milliseconds'`;

/** These merge a reported name into a stored host. */
export const NAME_MERGES: Record<'name' | 'nameHeardAt' | 'otherName', Merge> = {
  name: (stored, incoming) => `case when ${IS_OUTDATED} then ${incoming} else ${stored} end`,
  nameHeardAt: (stored, incoming) =>
    `case when ${IS_OUTDATED} or (${IS_SAME} and ${stored} is not null) then ${incoming} else ${stored} end`,
  otherName: (stored) => `case when ${IS_SAME} then ${stored} when ${IS_OUTDATED} then null else excluded.name end`,
};

/** Takes the name of the machine on which someone has just run `runvigil login`. */
export async function adoptName(db: Db, { id, name }: HostReport, now: number): Promise<void> {
  await db
    .update(hosts)
    .set({ name, nameHeardAt: now, otherName: null })
    .where(and(eq(hosts.id, id), isNotNull(hosts.nameHeardAt)));
}

/** With null, the host takes the next name that its agent reports. */
export async function chooseName(db: Db, id: string, name: string | null): Promise<void> {
  await db
    .update(hosts)
    .set(name === null ? { nameHeardAt: 0 } : { name, nameHeardAt: null, otherName: null })
    .where(eq(hosts.id, id));
}
