import { randomUUID } from 'node:crypto';
import { and, eq, gt, isNull, or, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { accounts, invitations, signIns, users } from '@/db/schema/access';
import { hosts } from '@/db/schema/hosts';
import { AppError, notFound } from '@/lib/base/errors';
import { toIsoOrNull } from '@/lib/base/time';
import { removeChannelsOf } from '@/lib/channels/store';
import { loadProjectNames } from '@/lib/projects/store';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { USER_ROLES, type UserRole } from './authorize';
import { type GivenGrants, grantsSchema, inEffect, presentGrants, strongestRoleIn, toStoredGrants } from './grants';
import { revokeTokensOf } from './tokens';

export const userSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string().nullable().describe('Null for the first admin, until they set an address.'),
  role: z.enum(USER_ROLES).describe('With `projects`, the strongest of the roles there.'),
  projects: grantsSchema,
  hasPassword: z.boolean(),
  hasSso: z.boolean(),
  signedInAt: z.iso.datetime().nullable().describe('When their newest sign-in that has not ended began.'),
});

export type User = z.infer<typeof userSchema>;

/** Every user needs an address, so the first admin has this one until they set their own. It cannot receive mail. */
export const PLACEHOLDER_EMAIL = 'admin@runvigil.invalid';

export const PASSWORD_PROVIDER = 'credential';
export const SSO_PROVIDER = 'oidc';

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.email('must be an email address').max(254))
  .refine((email) => email !== PLACEHOLDER_EMAIL, 'is reserved');

export const IS_ACTIVE = isNull(users.removedAt);
const IS_ADMIN = and(IS_ACTIVE, eq(users.role, 'admin'));

const hasAccount = (provider: SQL): SQL<boolean> =>
  sql`exists (select from ${accounts} where user_id = ${users}.id and provider_id ${provider})`;

async function loadUsers(db: Db, where: SQL | undefined, limit: number): Promise<(User & { address: string })[]> {
  const rows = await db
    .select({
      id: users.id,
      name: users.name,
      address: users.email,
      role: users.role,
      grants: users.grants,
      hasPassword: hasAccount(sql`= ${PASSWORD_PROVIDER}`),
      hasSso: hasAccount(sql`= ${SSO_PROVIDER}`),
      signedInAt: sql<string | null>`(select max(created_at) from ${signIns} where user_id = ${users}.id)`,
    })
    .from(users)
    .where(and(IS_ACTIVE, where))
    .orderBy(users.email)
    .limit(limit);
  const names = await loadProjectNames(db);
  return rows
    .map((row) => ({ ...row, ...inEffect(row) }))
    .map(({ grants, ...row }) => ({
      ...row,
      projects: presentGrants(grants, names),
      name: row.name || row.address,
      email: row.address === PLACEHOLDER_EMAIL ? null : row.address,
      signedInAt: toIsoOrNull(row.signedInAt ? new Date(row.signedInAt).getTime() : null),
    }));
}

const present = ({ address: _address, ...user }: User & { address: string }): User => user;

export const activeUser = async (db: Db, id: string): Promise<User | undefined> =>
  (await loadUsers(db, eq(users.id, id), 1)).map(present)[0];

export async function activeUserIdOf(db: Db, email: string): Promise<string | undefined> {
  const [user] = await db
    .select({ id: users.id })
    .from(users)
    .where(and(eq(users.email, email), IS_ACTIVE));
  return user?.id;
}

export async function listUsers(db: Db, { limit, cursor }: PageQuery): Promise<Page<User>> {
  const [after] = decodeCursor(cursor, z.tuple([z.string()])) ?? [''];
  return pageOf(await loadUsers(db, gt(users.email, after), limit + 1), limit, present, ({ address }) => [address]);
}

/** Returns the address of the oldest admin, and creates one if there is none. */
export async function ensureFirstAdmin(db: Db): Promise<string> {
  const [admin] = await db.select().from(users).where(IS_ADMIN).orderBy(users.createdAt).limit(1);
  if (admin) return admin.email;
  await db
    .insert(users)
    .values({ id: randomUUID(), name: 'Admin', email: PLACEHOLDER_EMAIL, emailVerified: true, role: 'admin' })
    .onConflictDoUpdate({ target: users.email, set: { role: 'admin', removedAt: null } });
  return PLACEHOLDER_EMAIL;
}

/** Returns true if an admin has a password or single sign-on, and so needs no sign-in link. */
export const canAnAdminSignIn = async (db: Db): Promise<boolean> =>
  (await db.$count(users, and(IS_ADMIN, hasAccount(sql`is not null`)))) > 0;

/**
 * Makes a change, and rolls it back if it leaves no admin. The lock stops two admins from removing each other at once.
 */
export function withLastAdminCheck<Result>(db: Db, change: (tx: Db) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    const before = await tx.select({ id: users.id }).from(users).where(IS_ADMIN).orderBy(users.id).for('no key update');
    const result = await change(tx);
    if (before.length > 0 && (await tx.$count(users, IS_ADMIN)) === 0)
      throw new AppError('last_admin', 'That would leave no admin. Make someone else one first.');
    return result;
  });
}

/**
 * Deletes the invitations to and from a user, because one of them could restore a role or a password that was taken
 * away.
 */
async function revokeInvitationsOf(tx: Db, { id, email }: { id: string; email: string }): Promise<void> {
  await tx.delete(invitations).where(or(eq(invitations.email, email), eq(invitations.madeByUserId, id)));
}

async function changeUser(tx: Db, id: string, fields: Partial<typeof users.$inferInsert>): Promise<void> {
  const [user] = await tx
    .update(users)
    .set(fields)
    .where(and(eq(users.id, id), IS_ACTIVE))
    .returning();
  if (!user) throw notFound('user');
  await revokeInvitationsOf(tx, user);
}

/** A role that is given without `projects` replaces the role in each of the user's projects, and keeps the limit. */
export function changeAccess(db: Db, id: string, change: { role?: UserRole; projects?: GivenGrants }): Promise<void> {
  return withLastAdminCheck(db, async (tx) => {
    const [user] = await tx.select().from(users).where(eq(users.id, id)).for('no key update');
    if (!user) throw notFound('user');
    const before = inEffect(user);
    const role = change.role ?? before.role;
    const kept = role === 'admin' ? null : (before.grants?.map((grant) => ({ ...grant, role })) ?? null);
    const grants = change.projects === undefined ? kept : await toStoredGrants(tx, change.projects, role);
    await changeUser(tx, id, { role: grants?.length ? strongestRoleIn(grants) : role, grants });
  });
}

export const setRole = (db: Db, id: string, role: UserRole): Promise<void> => changeAccess(db, id, { role });

/** The row and the sign-on identity stay, so that single sign-on does not let the user back in as a new one. */
export function removeUser(db: Db, id: string, now: number): Promise<void> {
  return withLastAdminCheck(db, async (tx) => {
    await changeUser(tx, id, { removedAt: now });
    await revokeTokensOf(tx, id, now);
    await removeChannelsOf(tx, id);
    await tx.update(hosts).set({ personId: null }).where(eq(hosts.personId, id));
    await tx.delete(signIns).where(eq(signIns.userId, id));
    await tx.delete(accounts).where(and(eq(accounts.userId, id), eq(accounts.providerId, PASSWORD_PROVIDER)));
  });
}
