// Signs a user in with a password, or with an invitation that sets one. Both return the cookies of the new sign-in.

import { z } from 'zod';
import { resetGuessCounts, withGuessLimit } from '@/lib/access/guess-limit';
import { acceptInvitation, findInvitation, invitationNotFound } from '@/lib/access/invitations';
import { hashPassword, verifyPassword } from '@/lib/access/password-hash';
import { existingPassword, newPassword, passwordHashOf } from '@/lib/access/passwords';
import { activeUserIdOf, emailSchema } from '@/lib/access/users';
import { AppError } from '@/lib/base/errors';
import { trimmedName } from '@/lib/query/params';
import { name } from '@/lib/wire/fields';
import type { AuthContext } from './context';

export const credentialsSchema = z.strictObject({ email: emailSchema, password: existingPassword });

export const joinRequestSchema = z.strictObject({ token: name, name: trimmedName, password: newPassword });

export async function signInWithPassword(
  context: AuthContext,
  { email, password }: z.output<typeof credentialsSchema>,
  client: string,
): Promise<string[]> {
  const userId = await activeUserIdOf(context.db, email);
  const hash = await passwordHashOf(context.db, userId ?? '');
  const isCorrect = await withGuessLimit(context, { email, client }, () => verifyPassword(password, hash));
  if (userId && isCorrect) return context.signIn.start(userId);
  context.log.warn({ client }, 'Wrong password');
  throw new AppError('wrong_password', 'The address or the password is wrong.');
}

export async function signInWithInvitation(
  { db, bus, signIn, now }: AuthContext,
  { password, ...request }: z.output<typeof joinRequestSchema>,
  client: string,
): Promise<string[]> {
  // Hashing is slow by design, so the token is checked first to stop strangers from using up the CPU.
  if (!(await findInvitation(db, request.token, now()))) throw invitationNotFound();
  const { id, email } = await acceptInvitation(db, { ...request, passwordHash: await hashPassword(password) }, now());
  await resetGuessCounts(db, { email, client });
  await bus.publishAccess();
  return signIn.start(id);
}
