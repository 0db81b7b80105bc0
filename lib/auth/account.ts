// Lets users change their own name, address and password.

import { eq } from 'drizzle-orm';
import { z } from 'zod';
import { users } from '@/db/schema/access';
import type { Principal } from '@/lib/access/authorize';
import { withGuessLimit } from '@/lib/access/guess-limit';
import { countInvitationsBy, withdrawInvitationsBy } from '@/lib/access/invitations';
import { hashPassword, verifyPassword } from '@/lib/access/password-hash';
import { existingPassword, newPassword, passwordHashOf, storePassword } from '@/lib/access/passwords';
import { activeUser, emailSchema, type User, userSchema } from '@/lib/access/users';
import { AppError } from '@/lib/base/errors';
import { trimmedName } from '@/lib/query/params';
import type { AuthContext } from './context';

export const accountSchema = userSchema.extend({
  openInvitations: z.int().describe('How many of the invitations that you made are still open.'),
});

export type Account = z.infer<typeof accountSchema>;

export const accountChangeSchema = z
  .strictObject({
    name: trimmedName.optional(),
    email: emailSchema.optional(),
    password: newPassword.optional(),
    currentPassword: existingPassword.optional(),
    withdrawInvitations: z
      .boolean()
      .optional()
      .describe('Also ends the invitations that you made, in case someone else made them with your old password.'),
  })
  .refine(({ name, email, password }) => name ?? email ?? password, 'Give a name or a password.');

type Change = z.output<typeof accountChangeSchema>;

const invalidRequest = (message: string): AppError => new AppError('invalid_request', message);

export async function loadAccount({ db, now }: AuthContext, { signIn }: Principal): Promise<Account> {
  const user = signIn && (await activeUser(db, signIn.userId));
  if (!user) throw new AppError('unauthenticated', 'Sign in again.');
  return { ...user, openInvitations: await countInvitationsBy(db, user, now()) };
}

/** Only the first admin may set an address. Anyone else could take a colleague's, and so keep them from joining. */
async function checkAddress({ db }: AuthContext, user: User, { email, password }: Change): Promise<void> {
  if (user.email !== null) {
    if (email !== undefined) throw invalidRequest('email: cannot be changed. An admin can invite the new address.');
  } else if ((email === undefined) !== (password === undefined))
    throw invalidRequest('Give an address and a password together.');
  else if (email && (await db.$count(users, eq(users.email, email))) > 0)
    throw invalidRequest('email: is another user’s');
}

async function checkPassword(
  context: AuthContext,
  user: User,
  { currentPassword }: Change,
  client: string,
): Promise<void> {
  if (user.email === null) return;
  const hash = await passwordHashOf(context.db, user.id);
  // With a password, a single sign-on user could still get in after the provider has removed them.
  if (hash === undefined) throw invalidRequest('password: you sign in through your provider, and cannot have one.');
  const isCorrect = await withGuessLimit(context, { email: user.email, client }, () =>
    verifyPassword(currentPassword ?? '', hash),
  );
  if (!isCorrect) throw invalidRequest('The current password is wrong.');
}

export async function changeAccount(
  context: AuthContext,
  principal: Principal,
  change: Change,
  client: string,
): Promise<void> {
  const user = await loadAccount(context, principal);
  await checkAddress(context, user, change);
  if (change.password) await checkPassword(context, user, change, client);
  const hash = change.password && (await hashPassword(change.password));
  await context.db.transaction(async (tx) => {
    const [changed] = await tx
      .update(users)
      .set({ name: change.name ?? user.name, email: change.email })
      .where(eq(users.id, user.id))
      .returning();
    if (changed && hash) await storePassword(tx, changed, hash, principal.signIn?.id);
    if (change.withdrawInvitations) await withdrawInvitationsBy(tx, user.id);
  });
}
