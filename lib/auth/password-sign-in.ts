// The two ways in that end with a password. Each gives the cookies of a new sign-in.

import { z } from 'zod';
import { forgiveGuesses, limitingGuesses } from '@/lib/access/attempts';
import { acceptInvitation, findInvitation, invitationGone } from '@/lib/access/invitations';
import { givenPassword, newPassword } from '@/lib/access/passwords';
import { emailSchema } from '@/lib/access/users';
import { AppError } from '@/lib/base/errors';
import { givenName } from '@/lib/query/params';
import { name } from '@/lib/wire/fields';
import type { AuthContext } from './context';

export const credentialsSchema = z.strictObject({ email: emailSchema, password: givenPassword });

export const joiningSchema = z.strictObject({ token: name, name: givenName, password: newPassword });

export async function signInWithPassword(
  context: AuthContext,
  { email, password }: z.output<typeof credentialsSchema>,
  client: string,
): Promise<string[]> {
  let cookies: string[] = [];
  const isRight = await limitingGuesses(context, { email, client }, async () => {
    cookies = await context.signIn.withPassword(email, password);
    return cookies.length > 0;
  });
  if (isRight) return cookies;
  context.log.warn({ client }, 'Wrong password');
  throw new AppError('wrong_password', 'The address or the password is wrong.');
}

export async function signInWithInvitation(
  { db, bus, signIn, now }: AuthContext,
  { password, ...joining }: z.output<typeof joiningSchema>,
  client: string,
): Promise<string[]> {
  // Hashing is slow by design, so a stranger must not get that far.
  if (!(await findInvitation(db, joining.token, now()))) throw invitationGone();
  const email = await acceptInvitation(db, { ...joining, passwordHash: await signIn.hash(password) }, now());
  await forgiveGuesses(db, { email, client });
  await bus.publishAccess();
  return signIn.withPassword(email, password);
}
