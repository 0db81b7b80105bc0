import type { Runtime } from '@/lib/server/runtime';
import type { Principal, Role } from './authorize';
import { isSameSecret, scopeOfToken } from './tokens';

async function roleOfToken({ db, config }: Runtime, token: string): Promise<Role | undefined> {
  if (isSameSecret(token, config.adminToken)) return 'admin';
  return isSameSecret(token, config.operatorKey) ? 'operator' : scopeOfToken(db, token);
}

/** A bearer token decides alone: a wrong one is not made good by a cookie. */
export async function identify(runtime: Runtime, headers: Headers): Promise<Principal | undefined> {
  const token = /^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  if (token !== undefined) {
    const role = await roleOfToken(runtime, token);
    return role && { role, name: `The ${role} token`, via: 'token' };
  }
  const isSignedIn = headers.has('cookie') && (await runtime.signIn.isSignedIn(headers));
  return isSignedIn ? { role: 'admin', name: 'Admin', via: 'cookie' } : undefined;
}

/** A browser sends its cookie also with a request that another site made it send. */
export function comesFromOwnPage(headers: Headers, publicUrl: string): boolean {
  const origin = headers.get('origin') ?? '';
  return origin === new URL(publicUrl).origin || (URL.canParse(origin) && new URL(origin).host === headers.get('host'));
}
