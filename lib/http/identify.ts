import { OPERATOR_NAME, type Principal } from '@/lib/access/authorize';
import { isSameSecret, redeemToken } from '@/lib/access/tokens';
import { AppError } from '@/lib/base/errors';
import type { Runtime } from '@/lib/server/runtime';

async function bearerOf({ db, config, now }: Runtime, token: string): Promise<Principal | undefined> {
  if (isSameSecret(token, config.adminToken)) return { role: 'automation', name: 'The admin token' };
  if (isSameSecret(token, config.operatorKey)) return { role: 'operator', name: OPERATOR_NAME };
  const found = await redeemToken(db, token, now());
  return found && { role: found.scope, name: `The token ${found.name}` };
}

/** A bearer token decides alone: a wrong one is not made good by a cookie. */
export async function identify(runtime: Runtime, headers: Headers): Promise<Principal | undefined> {
  const token = /^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  if (token !== undefined) return bearerOf(runtime, token);
  return headers.has('cookie') ? runtime.signIn.whoIs(headers) : undefined;
}

/** A browser sends its cookie, and takes a new one, also in a request that another site made it send. */
export function requireOwnPage(headers: Headers, publicUrl: string): void {
  const origin = headers.get('origin') ?? '';
  if (origin !== new URL(publicUrl).origin && !(URL.canParse(origin) && new URL(origin).host === headers.get('host')))
    throw new AppError('cross_origin', 'This request must come from the dashboard’s own pages.');
}
