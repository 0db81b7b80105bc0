// Configures better-auth. Only our own routes are served, so that every route declares who may call it.
import { createHash } from 'node:crypto';
import { type Auth, type BetterAuthOptions, betterAuth } from 'better-auth';
import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { genericOAuth } from 'better-auth/plugins/generic-oauth';
import { magicLink } from 'better-auth/plugins/magic-link';
import { eq } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { accounts, secrets, signIns, users, verifications } from '@/db/schema/access';
import { randomSecret } from '@/lib/access/tokens';
import { type SsoSettings, ssoOptions, ssoProvider } from './sso';

export interface AuthSettings {
  publicUrl: string;
  sso?: SsoSettings;
  cookiePrefix?: string;
}

export type RunvigilAuth = Auth<
  BetterAuthOptions & { plugins: [ReturnType<typeof magicLink>, ReturnType<typeof genericOAuth>] }
>;

const DAY_SECONDS = 24 * 60 * 60;

/** The secret is kept in the database, so that all servers that share it accept the same cookies. */
async function cookieSecret(db: Db): Promise<string> {
  await db.insert(secrets).values({ name: 'cookies', value: randomSecret() }).onConflictDoNothing();
  const [secret] = await db.select().from(secrets).where(eq(secrets.name, 'cookies'));
  if (!secret) throw new Error('The cookie secret could not be stored.');
  return secret.value;
}

export async function createAuth(db: Db, { publicUrl, sso, cookiePrefix }: AuthSettings): Promise<RunvigilAuth> {
  const secret = await cookieSecret(db);
  const options: RunvigilAuth['options'] = {
    secret,
    baseURL: publicUrl,
    database: drizzleAdapter(db, {
      provider: 'pg',
      schema: { user: users, session: signIns, account: accounts, verification: verifications },
    }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    session: { expiresIn: 30 * DAY_SECONDS, disableSessionRefresh: true },
    advanced: {
      // Browsers share cookies between the ports of one host, and two dashboards must not sign each other out.
      cookiePrefix: cookiePrefix ?? `runvigil-${createHash('sha256').update(secret).digest('hex').slice(0, 8)}`,
      useSecureCookies: publicUrl.startsWith('https:'),
      ipAddress: { disableIpTracking: true },
    },
    // better-auth limits only its own routes, so `lib/access/guess-limit.ts` does this instead.
    rateLimit: { enabled: false },
    onAPIError: { errorURL: '/sign-in' },
    telemetry: { enabled: false },
    logger: { disabled: true },
    ...(sso && ssoOptions(db, sso)),
    plugins: [
      magicLink({
        expiresIn: DAY_SECONDS,
        storeToken: 'hashed',
        disableSignUp: true,
        sendMagicLink: ({ token, metadata }) => metadata?.deliver(token),
      }),
      genericOAuth({ config: sso ? [ssoProvider(sso)] : [] }),
    ],
  };
  return betterAuth(options);
}
