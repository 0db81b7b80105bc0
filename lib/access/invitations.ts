// An invitation is a link that lets its holder set the password for one address. For an existing user it is a reset.

import { randomUUID } from 'node:crypto';
import { and, eq, gt, inArray, isNotNull, isNull, ne, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { accounts, invitations, users } from '@/db/schema/access';
import { recordChange } from '@/lib/audit/log';
import { AppError, notFound } from '@/lib/base/errors';
import { DAY, toIso } from '@/lib/base/time';
import type { ProjectNames } from '@/lib/projects/names';
import { loadProjectNames } from '@/lib/projects/store';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import type { ReadContext } from '@/lib/query/read-context';
import { USER_ROLES, type UserRole } from './authorize';
import { grantsParam, grantsSchema, inEffect, presentGrants, type StoredGrants, toStoredGrants } from './grants';
import { INVITATION_DAYS } from './limits';
import { storePassword } from './passwords';
import { releaseAddress } from './release-address';
import { hashOf, randomSecret } from './tokens';
import { emailSchema, withLastAdminCheck } from './users';

export const invitationRequestSchema = z.strictObject({
  email: emailSchema,
  role: z.enum(USER_ROLES),
  projects: grantsParam,
  reset: z
    .boolean()
    .optional()
    .describe(
      'Required if a user has this address. The link then replaces their password and role. It keeps their projects, unless you give some.',
    ),
});

export const invitationSchema = z.object({
  id: z.string(),
  email: z.string(),
  role: z.enum(USER_ROLES),
  projects: grantsSchema,
  expiresAt: z.iso.datetime(),
});

export const newInvitationSchema = invitationSchema.extend({
  url: z.string().describe('The link to pass on. Only its hash is stored, so it cannot be read again.'),
});

export type Invitation = z.infer<typeof invitationSchema>;
export type NewInvitation = z.infer<typeof newInvitationSchema>;

type Row = typeof invitations.$inferSelect;

function present(row: Row, names: ProjectNames): Invitation {
  const { role, grants } = inEffect(row);
  return {
    id: row.id,
    email: row.email,
    role,
    projects: presentGrants(grants, names),
    expiresAt: toIso(row.expiresAt),
  };
}

const isOpenAt = (now: number): SQL => gt(invitations.expiresAt, now);

const matchesToken = (token: string, now: number): SQL | undefined =>
  and(eq(invitations.hash, hashOf(token)), isOpenAt(now));

export const invitationNotFound = (): AppError =>
  new AppError('not_found', 'This invitation has been used, withdrawn or has expired. Ask an admin for a new one.');

/** A reset must not lift a user's limit. If it names another role than theirs, they get that in each project. */
function keptGrants(user: typeof users.$inferSelect, role: UserRole): StoredGrants {
  const before = inEffect(user);
  if (role === 'admin' || !before.grants) return null;
  return role === before.role ? before.grants : before.grants.map((grant) => ({ ...grant, role }));
}

/** Creates an invitation, which replaces any earlier one to the same address. */
export async function invite(
  db: Db,
  { reset, projects, ...given }: z.output<typeof invitationRequestSchema> & { madeByUserId?: string },
  { publicUrl, now }: Pick<ReadContext, 'publicUrl' | 'now'>,
): Promise<NewInvitation> {
  const [user] = await db
    .select()
    .from(users)
    .where(and(eq(users.email, given.email), isNull(users.removedAt)));
  if (user && !reset)
    throw new AppError('already_user', 'That address is already a user’s. Change their role, or reset their password.');
  const token = randomSecret();
  const row = {
    ...given,
    grants:
      user && projects === undefined ? keptGrants(user, given.role) : await toStoredGrants(db, projects, given.role),
    madeByUserId: given.madeByUserId ?? null,
    id: randomUUID(),
    hash: hashOf(token),
    expiresAt: now + INVITATION_DAYS * DAY,
  };
  await db.insert(invitations).values(row).onConflictDoUpdate({ target: invitations.email, set: row });
  return { ...present(row, await loadProjectNames(db)), url: `${publicUrl}/join/${token}` };
}

export async function listInvitations(db: Db, { limit, cursor }: PageQuery, now: number): Promise<Page<Invitation>> {
  const { after, order } = newestFirst(cursor, invitations.expiresAt, invitations.id);
  const rows = await db
    .select()
    .from(invitations)
    .where(and(isOpenAt(now), after))
    .orderBy(...order)
    .limit(limit + 1);
  const names = await loadProjectNames(db);
  return pageOf(
    rows,
    limit,
    (row) => present(row, names),
    (row) => [row.expiresAt, row.id],
  );
}

export async function withdrawInvitation(db: Db, id: string): Promise<void> {
  if ((await db.delete(invitations).where(eq(invitations.id, id)).returning()).length === 0)
    throw notFound('invitation');
}

/** Counts the open invitations that a user has made for other people. */
export const countInvitationsBy = (
  db: Db,
  { id, email }: { id: string; email: string | null },
  now: number,
): Promise<number> =>
  db.$count(invitations, and(eq(invitations.madeByUserId, id), ne(invitations.email, email ?? ''), isOpenAt(now)));

export async function withdrawInvitationsBy(db: Db, userId: string): Promise<void> {
  await db.delete(invitations).where(eq(invitations.madeByUserId, userId));
}

/** `name` is the name of the user whose password the invitation resets, or null for a new user. */
export async function findInvitation(
  db: Db,
  token: string,
  now: number,
): Promise<(Invitation & { name: string | null }) | undefined> {
  const [found] = await db
    .select({ row: invitations, name: users.name })
    .from(invitations)
    .leftJoin(users, and(eq(users.email, invitations.email), isNull(users.removedAt)))
    .where(matchesToken(token, now));
  return found && { ...present(found.row, await loadProjectNames(db)), name: found.name };
}

/** Uses up the invitation of someone who joins by single sign-on instead of the link, and returns what it gives. */
export async function consumeInvitationFor(
  db: Db,
  email: string,
  now: number,
): Promise<Pick<Row, 'role' | 'grants'> | undefined> {
  const [taken] = await db
    .delete(invitations)
    .where(and(eq(invitations.email, email), isOpenAt(now)))
    .returning();
  return taken && { role: taken.role, grants: taken.grants };
}

/** Returns the user who can now sign in. */
export function acceptInvitation(
  db: Db,
  { token, name, passwordHash }: { token: string; name: string; passwordHash: string },
  now: number,
): Promise<{ id: string; email: string }> {
  return withLastAdminCheck(db, async (tx) => {
    const [invitation] = await tx.delete(invitations).where(matchesToken(token, now)).returning();
    if (!invitation) throw invitationNotFound();
    const { email, role, grants } = invitation;
    await releaseAddress(tx, email);
    // The address of a removed user may have gone to someone else, so their sign-on identity must not come back with it.
    const removed = tx
      .select({ id: users.id })
      .from(users)
      .where(and(eq(users.email, email), isNotNull(users.removedAt)));
    await tx.delete(accounts).where(inArray(accounts.userId, removed));
    const fields = { name, role, grants, emailVerified: true, removedAt: null };
    const [row] = await tx
      .insert(users)
      .values({ id: randomUUID(), email, ...fields })
      .onConflictDoUpdate({ target: users.email, set: fields })
      .returning();
    const user = row as typeof users.$inferSelect;
    await storePassword(tx, user, passwordHash);
    await withdrawInvitationsBy(tx, user.id);
    await recordChange(tx, { at: now, actor: email, action: 'user.join', details: { role, by: 'invitation' } });
    return user;
  });
}
