// The two ways in that end with a password. Each gives the cookies of a new sign-in.

import { z } from 'zod';
import { forgiveGuesses, limitingGuesses } from '@/lib/access/attempts';
import { acceptInvitation, findInvitation, invitationGone } from '@/lib/access/invitations';
import { givenPassword, newPassword } from '@/lib/access/passwords';
import { emailSchema } from '@/lib/access/users';
import { HttpError } from '@/lib/base/errors';
import { givenName } from '@/lib/query/params';
import type { Runtime } from '@/lib/server/runtime';
import { name } from '@/lib/wire/fields';

export const credentialsSchema = z.strictObject({ email: emailSchema, password: givenPassword });

export const joiningSchema = z.strictObject({ token: name, name: givenName, password: newPassword });

export async function enterWithPassword(
  runtime: Runtime,
  { email, password }: z.output<typeof credentialsSchema>,
  client: string,
): Promise<string[]> {
  let cookies: string[] = [];
  const isRight = await limitingGuesses(runtime, { email, client }, async () => {
    cookies = await runtime.signIn.withPassword(email, password);
    return cookies.length > 0;
  });
  if (isRight) return cookies;
  runtime.log.warn({ client }, 'Wrong password');
  throw new HttpError(401, 'wrong_password', 'The address or the password is wrong.');
}

export async function enterWithInvitation(
  { db, bus, signIn, now }: Runtime,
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
