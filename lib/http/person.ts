import type { Principal } from '@/lib/access/authorize';
import { loadPersonKey } from '@/lib/access/people';
import { AppError } from '@/lib/base/errors';
import { ME } from '@/lib/base/paths';
import type { Runtime } from '@/lib/server/runtime';
import type { Input } from './spec';

export function userIdOf({ signIn }: Principal): string {
  if (!signIn) throw new AppError('invalid_request', 'A token is not a person. Sign in, or give an email address.');
  return signIn.userId;
}

/** Lets every route that filters by person take `person=me`. */
export async function withCallerAsPerson<Given extends Input>(
  { db }: Runtime,
  principal: Principal,
  input: Given,
): Promise<Given> {
  const query = input.query as { person?: string } | undefined;
  if (query?.person !== ME) return input;
  return { ...input, query: { ...query, person: await loadPersonKey(db, userIdOf(principal)) } };
}
