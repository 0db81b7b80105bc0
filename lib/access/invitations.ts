// An invitation is a link that lets its holder set the password for one address. For an existing user it is a reset.
import { randomUUID } from 'node:crypto';
import { and, eq, gt, isNull, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { invitations, users } from '@/db/schema/access';
import { recordChange } from '@/lib/audit/log';
import { AppError, notFound } from '@/lib/base/errors';
import { DAY, toIso } from '@/lib/base/time';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import type { ReadContext } from '@/lib/query/read-context';
import { USER_ROLES, type UserRole } from './authorize';
import { INVITATION_DAYS } from './limits';
import { storePassword } from './passwords';
import { hashOf, randomSecret } from './tokens';
import { emailSchema, withLastAdminCheck } from './users';

export const invitationRequestSchema = z.strictObject({
  email: emailSchema,
  role: z.enum(USER_ROLES),
  reset: z
    .boolean()
    .optional()
    .describe('Required if a user has this address. The link then replaces their password and role.'),
});

export const invitationSchema = z.object({
  id: z.string(),
  email: z.string(),
  role: z.enum(USER_ROLES),
  expiresAt: z.iso.datetime(),
});

export const newInvitationSchema = invitationSchema.extend({
  url: z.string().describe('The link to pass on. Only its hash is stored, so it cannot be read again.'),
});

export type Invitation = z.infer<typeof invitationSchema>;
export type NewInvitation = z.infer<typeof newInvitationSchema>;

type Row = typeof invitations.$inferSelect;

const present = ({ id, email, role, expiresAt }: Row): Invitation => ({ id, email, role, expiresAt: toIso(expiresAt) });

const isOpenAt = (now: number): SQL => gt(invitations.expiresAt, now);

const matchesToken = (token: string, now: number): SQL | undefined =>
  and(eq(invitations.hash, hashOf(token)), isOpenAt(now));

export const invitationNotFound = (): AppError =>
  new AppError('not_found', 'This invitation has been used, withdrawn or has expired. Ask an admin for a new one.');

/** Creates an invitation, which replaces any earlier one to the same address. */
export async function invite(
  db: Db,
  { reset, ...given }: z.output<typeof invitationRequestSchema> & { madeByUserId?: string },
  { publicUrl, now }: Pick<ReadContext, 'publicUrl' | 'now'>,
): Promise<NewInvitation> {
  if (!reset && (await db.$count(users, and(eq(users.email, given.email), isNull(users.removedAt)))) > 0)
    throw new AppError('already_user', 'That address is already a user’s. Change their role, or reset their password.');
  const token = randomSecret();
  const row = {
    ...given,
    madeByUserId: given.madeByUserId ?? null,
    id: randomUUID(),
    hash: hashOf(token),
    expiresAt: now + INVITATION_DAYS * DAY,
  };
  await db.insert(invitations).values(row).onConflictDoUpdate({ target: invitations.email, set: row });
  return { ...present(row), url: `${publicUrl}/join/${token}` };
}

export async function listInvitations(db: Db, { limit, cursor }: PageQuery, now: number): Promise<Page<Invitation>> {
  const { after, order } = newestFirst(cursor, invitations.expiresAt, invitations.id);
  const rows = await db
    .select()
    .from(invitations)
    .where(and(isOpenAt(now), after))
    .orderBy(...order)
    .limit(limit + 1);
  return pageOf(rows, limit, present, (row) => [row.expiresAt, row.id]);
}

export async function withdrawInvitation(db: Db, id: string): Promise<void> {
  if ((await db.delete(invitations).where(eq(invitations.id, id)).returning()).length === 0)
    throw notFound('invitation');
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
  return found && { ...present(found.row), name: found.name };
}

/** Uses up the invitation of someone who joins by single sign-on instead of the link, and returns its role. */
export async function consumeInvitationFor(db: Db, email: string, now: number): Promise<UserRole | undefined> {
  const [taken] = await db
    .delete(invitations)
    .where(and(eq(invitations.email, email), isOpenAt(now)))
    .returning();
  return taken?.role;
}

/** Returns the address that can now sign in. */
export function acceptInvitation(
  db: Db,
  { token, name, passwordHash }: { token: string; name: string; passwordHash: string },
  now: number,
): Promise<string> {
  return withLastAdminCheck(db, async (tx) => {
    const [invitation] = await tx.delete(invitations).where(matchesToken(token, now)).returning();
    if (!invitation) throw invitationNotFound();
    const { email, role } = invitation;
    const fields = { name, role, emailVerified: true, removedAt: null };
    const [user] = await tx
      .insert(users)
      .values({ id: randomUUID(), email, ...fields })
      .onConflictDoUpdate({ target: users.email, set: fields })
      .returning();
    await storePassword(tx, user as typeof users.$inferSelect, passwordHash);
    await recordChange(tx, { at: now, actor: email, action: 'user.join', details: { role, by: 'invitation' } });
    return email;
  });
}
