// A group at the sign-on provider can grant projects to its members.
import { and, eq, gt, isNotNull, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { accounts, ssoGroups, users } from '@/db/schema/access';
import { recordChange } from '@/lib/audit/log';
import { notFound } from '@/lib/base/errors';
import { isSameData } from '@/lib/base/json';
import { loadProjectNames } from '@/lib/projects/store';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { grantsParam, grantsSchema, presentGrants, setGrants, toStoredGrants } from './grants';
import { IS_ACTIVE } from './users';

const GROUPS_LOCK = 0x67727073;

export const ssoGroupRequestSchema = z.strictObject({
  projects: grantsParam.unwrap().unwrap().describe('Each is a name, for the role member, or a name with a role.'),
});

export const ssoGroupSchema = z.object({
  name: z.string().describe('As the provider sends it. Entra sends a group’s object id.'),
  projects: grantsSchema.unwrap(),
  users: z.int().describe('How many users were in it when they last signed on.'),
});

export type SsoGroup = z.infer<typeof ssoGroupSchema>;

type Account = typeof accounts.$inferSelect;

/** A sign-on takes this lock too, so that it cannot give someone the projects that a group has just lost. */
export async function lockSsoGroups(tx: Db): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${GROUPS_LOCK})`);
}

export const hasSsoGroups = async (db: Db): Promise<boolean> => (await db.$count(ssoGroups)) > 0;

export async function listSsoGroups(db: Db, { limit, cursor }: PageQuery): Promise<Page<SsoGroup>> {
  const [after] = decodeCursor(cursor, z.tuple([z.string()])) ?? [''];
  const members = sql<number>`(select count(distinct user_id)::int from ${accounts}
    where ${accounts}.groups ? ${ssoGroups}.name and user_id in (select id from ${users} where removed_at is null))`;
  const rows = await db
    .select({ name: ssoGroups.name, grants: ssoGroups.grants, users: members })
    .from(ssoGroups)
    .where(gt(ssoGroups.name, after))
    .orderBy(ssoGroups.name)
    .limit(limit + 1);
  const names = await loadProjectNames(db);
  return pageOf(
    rows,
    limit,
    ({ grants, ...group }) => ({ ...group, projects: presentGrants(grants, names) ?? [] }),
    ({ name }) => [name],
  );
}

/**
 * Gives each of these accounts' users exactly the projects of their groups. A user whose groups grant nothing keeps what
 * an admin gave them, and loses what groups gave them.
 */
export async function applyGroupGrants(tx: Db, ssoAccounts: Account[], now: number): Promise<void> {
  const [groups, names] = [await tx.select().from(ssoGroups), await loadProjectNames(tx)];
  for (const account of ssoAccounts) {
    const granted = groups.flatMap(({ name, grants }) => (account.groups?.includes(name) ? grants : []));
    const hasGroupGrants = granted.length > 0;
    if (!hasGroupGrants && !account.hasGroupGrants) continue;
    await tx.update(accounts).set({ hasGroupGrants }).where(eq(accounts.id, account.id));

    const projects = presentGrants(granted, names);
    const [user] = await tx.select().from(users).where(eq(users.id, account.userId));
    if (!user || isSameData(presentGrants(user.grants, names), projects)) continue;
    await setGrants(tx, user.id, projects);
    const entry = { actor: 'Sign-on groups', subject: user.email, details: { projects } };
    await recordChange(tx, { at: now, action: 'user.change', ...entry });
  }
}

/** A change applies at once, by the groups that each user was in when they last signed on. */
function changeGroups(db: Db, now: number, change: (tx: Db) => Promise<void>): Promise<void> {
  return db.transaction(async (tx) => {
    await lockSsoGroups(tx);
    await change(tx);
    const known = await tx
      .select({ account: accounts })
      .from(accounts)
      .innerJoin(users, eq(users.id, accounts.userId))
      .where(and(IS_ACTIVE, isNotNull(accounts.groups)))
      .orderBy(users.id);
    await applyGroupGrants(
      tx,
      known.map(({ account }) => account),
      now,
    );
  });
}

export function setSsoGroup(
  db: Db,
  name: string,
  { projects }: z.output<typeof ssoGroupRequestSchema>,
  now: number,
): Promise<void> {
  return changeGroups(db, now, async (tx) => {
    const grants = (await toStoredGrants(tx, projects, 'member')) ?? [];
    await tx.insert(ssoGroups).values({ name, grants }).onConflictDoUpdate({ target: ssoGroups.name, set: { grants } });
  });
}

export function removeSsoGroup(db: Db, name: string, now: number): Promise<void> {
  return changeGroups(db, now, async (tx) => {
    if ((await tx.delete(ssoGroups).where(eq(ssoGroups.name, name)).returning()).length === 0) throw notFound('group');
  });
}
