import { randomUUID } from 'node:crypto';
import { and, eq, gt, isNull, or, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { accounts, invitations, signIns, users } from '@/db/schema/access';
import { AppError, notFound } from '@/lib/base/errors';
import { toIsoOrNull } from '@/lib/base/time';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { USER_ROLES, type UserRole } from './authorize';

export const userSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string().nullable().describe('Null for the first admin, until they set an address.'),
  role: z.enum(USER_ROLES),
  hasPassword: z.boolean(),
  hasSso: z.boolean(),
  signedInAt: z.iso.datetime().nullable().describe('When their newest sign-in that has not ended began.'),
});

export type User = z.infer<typeof userSchema>;

/** better-auth knows users by an address. This one can never receive mail. */
export const NO_ADDRESS = 'admin@runvigil.invalid';

export const BY_PASSWORD = 'credential';

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.email('must be an email address').max(254))
  .refine((email) => email !== NO_ADDRESS, 'is reserved');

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
      hasPassword: hasAccount(sql`= ${BY_PASSWORD}`),
      hasSso: hasAccount(sql`<> ${BY_PASSWORD}`),
      signedInAt: sql<string | null>`(select max(created_at) from ${signIns} where user_id = ${users}.id)`,
    })
    .from(users)
    .where(and(IS_ACTIVE, where))
    .orderBy(users.email)
    .limit(limit);
  return rows.map((row) => ({
    ...row,
    name: row.name || row.address,
    email: row.address === NO_ADDRESS ? null : row.address,
    signedInAt: toIsoOrNull(row.signedInAt ? new Date(row.signedInAt).getTime() : null),
  }));
}

const present = ({ address: _address, ...user }: User & { address: string }): User => user;

export const activeUser = async (db: Db, id: string): Promise<User | undefined> =>
  (await loadUsers(db, eq(users.id, id), 1)).map(present)[0];

export async function listUsers(db: Db, { limit, cursor }: PageQuery): Promise<Page<User>> {
  const [after] = decodeCursor(cursor, z.tuple([z.string()])) ?? [''];
  return pageOf(await loadUsers(db, gt(users.email, after), limit + 1), limit, present, ({ address }) => [address]);
}

/** The address of the admin of longest standing. A new database gets one. */
export async function firstAdmin(db: Db): Promise<string> {
  const [admin] = await db.select().from(users).where(IS_ADMIN).orderBy(users.createdAt).limit(1);
  if (admin) return admin.email;
  await db
    .insert(users)
    .values({ id: randomUUID(), name: 'Admin', email: NO_ADDRESS, emailVerified: true, role: 'admin' })
    .onConflictDoUpdate({ target: users.email, set: { role: 'admin', removedAt: null } });
  return NO_ADDRESS;
}

/** With a password or by single sign-on, and so without a printed link. */
export const canAnAdminSignIn = async (db: Db): Promise<boolean> =>
  (await db.$count(users, and(IS_ADMIN, hasAccount(sql`is not null`)))) > 0;

/** Makes a change that may cost someone their role. The lock keeps two admins from removing each other at once. */
export function keepingAnAdmin<Result>(db: Db, change: (tx: Db) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    const before = await tx.select({ id: users.id }).from(users).where(IS_ADMIN).orderBy(users.id).for('no key update');
    const result = await change(tx);
    if (before.length > 0 && (await tx.$count(users, IS_ADMIN)) === 0)
      throw new AppError('last_admin', 'That would leave no admin. Make someone else one first.');
    return result;
  });
}

/** Those to and by a user. One could give back a role or a password that has been taken away. */
export async function endInvitationsOf(tx: Db, { id, email }: { id: string; email: string }): Promise<void> {
  await tx.delete(invitations).where(or(eq(invitations.email, email), eq(invitations.madeByUserId, id)));
}

async function changeUser(tx: Db, id: string, fields: Partial<typeof users.$inferInsert>): Promise<void> {
  const [user] = await tx
    .update(users)
    .set(fields)
    .where(and(eq(users.id, id), IS_ACTIVE))
    .returning();
  if (!user) throw notFound('user');
  await endInvitationsOf(tx, user);
}

export const setRole = (db: Db, id: string, role: UserRole): Promise<void> =>
  keepingAnAdmin(db, (tx) => changeUser(tx, id, { role }));

/** The row stays, so that single sign-on does not take them for a newcomer. */
export function removeUser(db: Db, id: string, now: number): Promise<void> {
  return keepingAnAdmin(db, async (tx) => {
    await changeUser(tx, id, { removedAt: now });
    await tx.delete(signIns).where(eq(signIns.userId, id));
    await tx.delete(accounts).where(eq(accounts.userId, id));
  });
}
