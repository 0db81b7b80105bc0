// The two ways in that end with a password. Each gives the cookies of a new sign-in.

import { z } from 'zod';
import { HttpError } from '@/lib/http/errors';
import { givenName } from '@/lib/http/params';
import type { Runtime } from '@/lib/server/runtime';
import { name } from '@/lib/wire/fields';
import { forgiveGuesses, limitingGuesses } from './attempts';
import { acceptInvitation, findInvitation, invitationGone } from './invitations';
import { givenPassword, newPassword } from './passwords';
import { emailSchema } from './users';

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
