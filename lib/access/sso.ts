// Single sign-on through OpenID Connect: who is let in, and as what.
import type { BetterAuthOptions } from 'better-auth';
import type { GenericOAuthConfig } from 'better-auth/plugins/generic-oauth';
import { and, eq, isNotNull } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { users } from '@/db/schema/access';
import { recordChange } from '@/lib/audit/log';
import type { UserRole } from './authorize';
import type { SignInFault } from './faults';
import { takeInvitationOf } from './invitations';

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

async function faultOf(
  db: Db,
  { domains }: SsoSettings,
  { email = '', emailVerified }: { email?: string; emailVerified?: boolean },
): Promise<SignInFault | undefined> {
  const address = email.toLowerCase();
  const [, domain = ''] = /^[^@]+@([^@]+)$/.exec(address) ?? [];
  if (!domains.includes(domain)) return 'other_domain';
  if (!emailVerified) return 'unverified';
  return (await db.$count(users, and(eq(users.email, address), isNotNull(users.removedAt)))) > 0
    ? 'removed'
    : undefined;
}

export function ssoOptions(db: Db, sso: SsoSettings): Pick<BetterAuthOptions, 'user' | 'account' | 'databaseHooks'> {
  async function welcome({ id, email }: { id: string; email: string }): Promise<void> {
    const now = Date.now();
    const role = (await takeInvitationOf(db, email, now)) ?? sso.role;
    await db.update(users).set({ role }).where(eq(users.id, id));
    await recordChange(db, { at: now, actor: email, action: 'user.join', details: { role, by: 'single sign-on' } });
  }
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
      user: { create: { after: welcome } },
      // We never call the provider for a user, so its tokens would only be something to steal.
      account: { create: { before: async () => ({ data: { accessToken: null, refreshToken: null, idToken: null } }) } },
    },
  };
}
