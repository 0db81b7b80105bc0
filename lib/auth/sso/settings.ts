import type { UserRole } from '@/lib/access/authorize';

export interface SsoSettings {
  /** It has no slash at the end. */
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** The domains are in lower case. A subdomain must be listed separately. */
  domains: string[];
  /** A new user gets this role unless they have an invitation. */
  role: UserRole;
  /** Treats an address as verified if the provider does not say whether it is. */
  trustsEmail: boolean;
  /** An account must belong to a Google Workspace of one of the domains, as its `hd` claim shows. */
  requiresHostedDomain: boolean;
  groupsClaim: string;
}

export const GOOGLE_ISSUER = 'https://accounts.google.com';

/** Google runs this domain itself, so its accounts have no `hd` claim and need none. */
export const GMAIL_DOMAIN = 'gmail.com';

export const CALLBACK_PATH = '/api/auth/callback/oidc';
