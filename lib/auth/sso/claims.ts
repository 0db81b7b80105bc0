// Decides from a provider's claims who someone is, and whether they may sign in.
import { z } from 'zod';
import { SsoError } from '../sign-in-errors';
import { GMAIL_DOMAIN, type SsoSettings } from './settings';

type Claims = Record<string, unknown>;

export interface ProviderClaims {
  idToken: Claims & { iss: string; sub: string };
  userInfo?: Claims;
}

export interface Identity {
  issuer: string;
  subject: string;
  /** The provider has verified it, and it is in lower case. */
  email: string;
  name: string;
  /** This is null if the person is in more groups than the provider can send. */
  groups: string[] | null;
}

const MAX_NAME_LENGTH = 100;

const address = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^@\s]+@[^@\s]+$/);
const groupList = z.union([z.array(z.string()), z.string().transform((group) => [group])]).catch([]);

/** Entra sends `xms_edov` in place of `email_verified`. Some providers send the value as text. */
function isVerifiedIn(claims: Claims): boolean | undefined {
  const value = claims.email_verified ?? claims.xms_edov;
  return value == null ? undefined : /^(?:true|1)$/i.test(String(value));
}

const saysIfVerified = (claims: Claims): boolean => claims.email !== undefined && isVerifiedIn(claims) !== undefined;

/** Above 200 groups, Entra leaves the claim out and names it in `_claim_names`. */
const hasTooManyGroups = (claims: Claims, groupsClaim: string): boolean =>
  Object.hasOwn(claims._claim_names ?? {}, groupsClaim);

/** Okta's ID token leaves out `email_verified` and the groups, which only its UserInfo endpoint gives. */
export const needsUserInfo = (idToken: Claims, { groupsClaim }: SsoSettings, wantsGroups: boolean): boolean =>
  !saysIfVerified(idToken) || (wantsGroups && idToken[groupsClaim] === undefined);

/** Anyone can make a personal Google account with a work address, and keep it after they have left the company. */
function isInOrganization({ hd }: Claims, domain: string, { domains }: SsoSettings): boolean {
  return domain === GMAIL_DOMAIN || (typeof hd === 'string' && domains.includes(hd.toLowerCase()));
}

/** Throws if the person may not sign in. */
export function identityOf({ idToken, userInfo = {} }: ProviderClaims, settings: SsoSettings): Identity {
  // The address and its verification are taken from the same answer, because the two answers may have different addresses.
  const answers = [idToken, userInfo];
  const source = answers.find(saysIfVerified) ?? answers.find(({ email }) => email !== undefined) ?? idToken;
  const email = address.safeParse(source.email).data;
  if (!email) throw new SsoError('no_email');
  const domain = email.slice(email.indexOf('@') + 1);
  if (!settings.domains.includes(domain)) throw new SsoError('other_domain');
  if (!(isVerifiedIn(source) ?? settings.trustsEmail)) throw new SsoError('unverified');
  const claims: Claims = { ...userInfo, ...idToken };
  if (settings.requiresHostedDomain && !isInOrganization(claims, domain, settings))
    throw new SsoError('other_organization');
  return {
    issuer: idToken.iss,
    subject: idToken.sub,
    email,
    name: (typeof claims.name === 'string' && claims.name.trim().slice(0, MAX_NAME_LENGTH)) || email,
    groups: hasTooManyGroups(claims, settings.groupsClaim) ? null : groupList.parse(claims[settings.groupsClaim]),
  };
}
