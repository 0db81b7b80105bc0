// Single sign-on through OpenID Connect: who is let in, and as what.

import type { BetterAuthOptions } from 'better-auth';
import type { GenericOAuthConfig } from 'better-auth/plugins/generic-oauth';
import { eq } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { users } from '@/db/schema/access';
import { endLinksFor } from '@/lib/access/auth-rows';
import type { UserRole } from '@/lib/access/authorize';
import { takeInvitationOf } from '@/lib/access/invitations';
import { recordChange } from '@/lib/audit/log';
import type { SignInFault } from './sign-in-errors';

export interface SsoSettings {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** In lower case. A subdomain is another domain. */
  domains: string[];
  /** Of a newcomer who has no invitation. */
  role: UserRole;
  /** For a provider that sends no `email_verified`. */
  trustsEmail: boolean;
}

export const SSO_PROVIDER = 'oidc';

export const ssoProvider = ({ issuer, clientId, clientSecret, trustsEmail }: SsoSettings): GenericOAuthConfig => ({
  providerId: SSO_PROVIDER,
  discoveryUrl: `${issuer}/.well-known/openid-configuration`,
  requireIdTokenVerification: true,
  disableProviderLogout: true,
  clientId,
  clientSecret,
  // The one method that OpenID Connect asks every provider to have.
  authentication: clientSecret ? 'basic' : undefined,
  scopes: ['openid', 'email', 'profile'],
  mapProfileToUser: (profile) => (trustsEmail && profile.email_verified === undefined ? { emailVerified: true } : {}),
});

/** Gives a user the role of their invitation, or else `otherwise`. False if there is neither. */
function admit(db: Db, { id, email }: { id: string; email: string }, otherwise?: UserRole): Promise<boolean> {
  const now = Date.now();
  return db.transaction(async (tx) => {
    const role = (await takeInvitationOf(tx, email, now)) ?? otherwise;
    if (!role) return false;
    await tx.update(users).set({ role, removedAt: null }).where(eq(users.id, id));
    await endLinksFor(tx, role);
    await recordChange(tx, { at: now, actor: email, action: 'user.join', details: { role, by: 'single sign-on' } });
    return true;
  });
}

async function faultOf(
  db: Db,
  { domains }: SsoSettings,
  { email = '', emailVerified }: { email?: string; emailVerified?: boolean },
): Promise<SignInFault | undefined> {
  const address = email.toLowerCase();
  const [, domain = ''] = /^[^@]+@([^@]+)$/.exec(address) ?? [];
  if (!domains.includes(domain)) return 'other_domain';
  if (!emailVerified) return 'unverified';
  const [known] = await db.select().from(users).where(eq(users.email, address));
  if (!known) return undefined;
  return known.removedAt === null || (await admit(db, known)) ? undefined : 'removed';
}

export function ssoOptions(db: Db, sso: SsoSettings): Pick<BetterAuthOptions, 'user' | 'account' | 'databaseHooks'> {
  return {
    user: {
      // It is asked at every sign-in through the provider, not only the first.
      async validateUserInfo({ user }) {
        const error = await faultOf(db, sso, user);
        return error && { error };
      },
    },
    account: { updateAccountOnSignIn: false },
    databaseHooks: {
      user: { create: { after: async (user) => void (await admit(db, user, sso.role)) } },
      // We never call the provider for a user, so its tokens would only be something to steal.
      account: { create: { before: async () => ({ data: { accessToken: null, refreshToken: null, idToken: null } }) } },
    },
  };
}
