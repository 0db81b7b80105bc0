// Reads the server's environment variables, which docs/configuration.md lists.
import { z } from 'zod';
import { USER_ROLES } from '@/lib/access/authorize';
import { GOOGLE_ISSUER, type SsoSettings } from '@/lib/auth/sso/settings';
import { isLoopback } from '@/lib/wire/address';
import { LOG_LEVELS, type LogLevel } from './log';

export interface Variables {
  publicUrl?: string;
  adminToken?: string;
  /** The first key encrypts channels' secrets, and the others only decrypt them. */
  secretKeys: string[];
  allowsPrivateChannels: boolean;
  proxies: number;
  maxBatches: number;
  databaseTimeoutSeconds: number;
  logLevel?: LogLevel;
  sso?: SsoSettings;
}

export class ConfigError extends Error {}

const MIN_TOKEN_LENGTH = 16;
const MIN_KEY_LENGTH = 32;

const oneOf = <const Value extends string>(values: readonly Value[]): z.ZodType<Value> =>
  z.enum(values, `must be one of ${values.join(', ')}`);

const flag = z.stringbool('must be 1 or 0').default(false);

function wholeNumber(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number(error).int(error).min(min, error).max(max, error);
}

const address = z
  .url({ protocol: /^https?$/, error: 'must be an address that begins with http:// or https://', abort: true })
  .transform((text) => new URL(text));

const SERVER = z.object({
  RUNVIGIL_PUBLIC_URL: address
    .refine(({ pathname }) => pathname === '/', 'must have no path: Runvigil needs a host name of its own')
    .optional(),
  RUNVIGIL_ADMIN_TOKEN: z
    .string()
    .min(MIN_TOKEN_LENGTH, `must have at least ${MIN_TOKEN_LENGTH} characters`)
    .optional(),
  RUNVIGIL_SECRET_KEY: z
    .string()
    .transform((text) => text.split(/\s*,\s*/))
    .refine(
      (keys) => keys.every((key) => key.length >= MIN_KEY_LENGTH),
      `must have at least ${MIN_KEY_LENGTH} characters in each key, as from "openssl rand -hex 32"`,
    )
    .default([]),
  RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS: flag,
  RUNVIGIL_PROXIES: wholeNumber(0, 10).default(0),
  RUNVIGIL_MAX_BATCHES: wholeNumber(1, 10_000).default(128),
  RUNVIGIL_DATABASE_TIMEOUT_SECONDS: wholeNumber(1, 600).default(4),
  RUNVIGIL_LOG_LEVEL: oneOf(LOG_LEVELS).optional(),
});

const needed = z.string('is needed for single sign-on');

const SSO = z.object({
  RUNVIGIL_PUBLIC_URL: needed,
  RUNVIGIL_OIDC_ISSUER: needed
    .pipe(address)
    .refine(({ protocol, hostname }) => protocol === 'https:' || isLoopback(hostname), 'must begin with https://'),
  RUNVIGIL_OIDC_CLIENT_ID: needed,
  RUNVIGIL_OIDC_CLIENT_SECRET: z.string().optional(),
  RUNVIGIL_OIDC_DOMAINS: needed
    .transform((text) => text.toLowerCase().split(/\s*,\s*/))
    .refine(
      (domains) => domains.every((one) => z.regexes.domain.test(one)),
      'must be domains such as example.com, with commas',
    ),
  RUNVIGIL_OIDC_ROLE: oneOf(USER_ROLES).default('viewer'),
  RUNVIGIL_OIDC_TRUST_EMAIL: flag,
  RUNVIGIL_OIDC_REQUIRE_HD: flag.unwrap().optional(),
  RUNVIGIL_OIDC_GROUPS_CLAIM: z.string().default('groups'),
});

const ssoOf = (given: z.output<typeof SSO>): SsoSettings => ({
  issuer: given.RUNVIGIL_OIDC_ISSUER.href.replace(/\/$/, ''),
  clientId: given.RUNVIGIL_OIDC_CLIENT_ID,
  clientSecret: given.RUNVIGIL_OIDC_CLIENT_SECRET,
  domains: given.RUNVIGIL_OIDC_DOMAINS,
  role: given.RUNVIGIL_OIDC_ROLE,
  trustsEmail: given.RUNVIGIL_OIDC_TRUST_EMAIL,
  requiresHostedDomain: given.RUNVIGIL_OIDC_REQUIRE_HD ?? given.RUNVIGIL_OIDC_ISSUER.origin === GOOGLE_ISSUER,
  groupsClaim: given.RUNVIGIL_OIDC_GROUPS_CLAIM,
});

/** An empty variable counts as unset. The error lists every problem, and quotes no value because it may be a secret. */
export function readVariables(env: Record<string, string | undefined>): Variables {
  const set = Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
  const ssoNames = Object.keys(set).filter((name) => name.startsWith('RUNVIGIL_OIDC_'));
  const [server, sso] = [SERVER.safeParse(set), ssoNames.length > 0 ? SSO.safeParse(set) : undefined];
  const problems = [
    ...[server, sso]
      .flatMap((parsed) => parsed?.error?.issues ?? [])
      .map(({ path, message }) => `${String(path[0])} ${message}.`),
    ...ssoNames.filter((name) => !(name in SSO.shape)).map((name) => `${name} is not a variable of Runvigil.`),
  ];
  if (!server.data || problems.length > 0) throw new ConfigError(problems.join(' '));
  return {
    publicUrl: server.data.RUNVIGIL_PUBLIC_URL?.origin,
    adminToken: server.data.RUNVIGIL_ADMIN_TOKEN,
    secretKeys: server.data.RUNVIGIL_SECRET_KEY,
    allowsPrivateChannels: server.data.RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS,
    proxies: server.data.RUNVIGIL_PROXIES,
    maxBatches: server.data.RUNVIGIL_MAX_BATCHES,
    databaseTimeoutSeconds: server.data.RUNVIGIL_DATABASE_TIMEOUT_SECONDS,
    logLevel: server.data.RUNVIGIL_LOG_LEVEL,
    sso: sso?.data && ssoOf(sso.data),
  };
}
