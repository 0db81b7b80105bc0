import { OPERATOR_NAME, type Principal } from '@/lib/access/authorize';
import { loadGrants } from '@/lib/access/grants';
import { authenticateToken, isSameSecret } from '@/lib/access/tokens';
import { AppError } from '@/lib/base/errors';
import type { Runtime } from '@/lib/server/runtime';

async function bearerOf({ db, config, now }: Runtime, token: string): Promise<Principal | undefined> {
  if (isSameSecret(token, config.adminToken)) return { role: 'automation', name: 'The admin token' };
  if (isSameSecret(token, config.operatorKey)) return { role: 'operator', name: OPERATOR_NAME };
  const found = await authenticateToken(db, token, now());
  if (!found) return undefined;
  const { id, name, scope, grants, personId } = found;
  return { role: scope, projects: await loadGrants(db, grants), name: `The token ${name}`, token: { id, personId } };
}

/** If a request has a bearer token, its cookie is ignored even when the token is wrong. */
export async function identify(runtime: Runtime, headers: Headers): Promise<Principal | undefined> {
  const token = /^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  if (token !== undefined) return bearerOf(runtime, token);
  return headers.has('cookie') ? runtime.signIn.findPrincipal(headers) : undefined;
}

export function isSameOrigin(headers: Headers, publicUrl: string): boolean {
  const origin = headers.get('origin') ?? '';
  return origin === new URL(publicUrl).origin || (URL.canParse(origin) && new URL(origin).host === headers.get('host'));
}

/**
 * Prevents cross-site request forgery. A browser sends and accepts cookies even in a request that another site started.
 */
export function requireSameOrigin(headers: Headers, publicUrl: string): void {
  if (!isSameOrigin(headers, publicUrl))
    throw new AppError('cross_origin', 'This request must come from the dashboard’s own pages.');
}
