// Decides who may sign in through OpenID Connect, and which role they get.

import type { BetterAuthOptions } from 'better-auth';
import type { GenericOAuthConfig } from 'better-auth/plugins/generic-oauth';
import { eq } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { users } from '@/db/schema/access';
import { revokeLinksIfAdmin } from '@/lib/access/auth-rows';
import type { UserRole } from '@/lib/access/authorize';
import { consumeInvitationFor } from '@/lib/access/invitations';
import { recordChange } from '@/lib/audit/log';
import type { SignInErrorCode } from './sign-in-errors';

export interface SsoSettings {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** The domains are in lower case. A subdomain must be listed separately. */
  domains: string[];
  /** A new user gets this role unless they have an invitation. */
  role: UserRole;
  /** Treats an address as verified if the provider sends no `email_verified`. */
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
  // This is the only method that OpenID Connect requires every provider to support.
  authentication: clientSecret ? 'basic' : undefined,
  scopes: ['openid', 'email', 'profile'],
  mapProfileToUser: (profile) => (trustsEmail && profile.email_verified === undefined ? { emailVerified: true } : {}),
});

/** Gives a user the role in their invitation, or else `defaultRole`. Returns false if there is neither. */
function assignRole(db: Db, { id, email }: { id: string; email: string }, defaultRole?: UserRole): Promise<boolean> {
  const now = Date.now();
  return db.transaction(async (tx) => {
    const { role, grants } = (await consumeInvitationFor(tx, email, now)) ?? { role: defaultRole, grants: null };
    if (!role) return false;
    await tx.update(users).set({ role, grants, removedAt: null }).where(eq(users.id, id));
    await revokeLinksIfAdmin(tx, role);
    await recordChange(tx, { at: now, actor: email, action: 'user.join', details: { role, by: 'single sign-on' } });
    return true;
  });
}

async function reasonToRefuse(
  db: Db,
  { domains }: SsoSettings,
  { email = '', emailVerified }: { email?: string; emailVerified?: boolean },
): Promise<SignInErrorCode | undefined> {
  const address = email.toLowerCase();
  const [, domain = ''] = /^[^@]+@([^@]+)$/.exec(address) ?? [];
  if (!domains.includes(domain)) return 'other_domain';
  if (!emailVerified) return 'unverified';
  const [known] = await db.select().from(users).where(eq(users.email, address));
  if (!known) return undefined;
  return known.removedAt === null || (await assignRole(db, known)) ? undefined : 'removed';
}

export function ssoOptions(db: Db, sso: SsoSettings): Pick<BetterAuthOptions, 'user' | 'account' | 'databaseHooks'> {
  return {
    user: {
      // better-auth calls this at every sign-in through the provider, not only at the first.
      async validateUserInfo({ user }) {
        const error = await reasonToRefuse(db, sso, user);
        return error && { error };
      },
    },
    account: { updateAccountOnSignIn: false },
    databaseHooks: {
      user: { create: { after: async (user) => void (await assignRole(db, user, sso.role)) } },
      // We never call the provider for a user, so its tokens would only be something to steal.
      account: { create: { before: async () => ({ data: { accessToken: null, refreshToken: null, idToken: null } }) } },
    },
  };
}
