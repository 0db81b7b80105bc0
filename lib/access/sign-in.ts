import { createHash } from 'node:crypto';
import { betterAuth } from 'better-auth';
import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { magicLink } from 'better-auth/plugins/magic-link';
import { eq } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { accounts, secrets, signIns, users, verifications } from '@/db/schema/access';
import { randomSecret } from './tokens';

export interface SignIn {
  /** A link that signs the admin in, once. */
  createLink(): Promise<string>;
  /** The cookies to set: none if the link is used up or unknown. */
  redeem(token: string, headers: Headers): Promise<string[]>;
  isSignedIn(headers: Headers): Promise<boolean>;
  signOut(headers: Headers): Promise<string[]>;
}

const DAY_SECONDS = 24 * 60 * 60;

/** better-auth knows users by an address. This one can never receive mail. */
const ADMIN = { email: 'admin@runvigil.invalid', name: 'Admin' };

/** Kept in the database, so that every server on it accepts the same cookies. */
async function cookieSecret(db: Db): Promise<string> {
  await db.insert(secrets).values({ name: 'cookies', value: randomSecret() }).onConflictDoNothing();
  const [secret] = await db.select().from(secrets).where(eq(secrets.name, 'cookies'));
  if (!secret) throw new Error('The cookie secret could not be stored.');
  return secret.value;
}

export async function createSignIn(db: Db, publicUrl: string, cookiePrefix?: string): Promise<SignIn> {
  const secret = await cookieSecret(db);
  const auth = betterAuth({
    secret,
    baseURL: publicUrl,
    database: drizzleAdapter(db, {
      provider: 'pg',
      schema: { user: users, session: signIns, account: accounts, verification: verifications },
    }),
    session: { expiresIn: 30 * DAY_SECONDS, disableSessionRefresh: true },
    advanced: {
      // Browsers share cookies between the ports of one host, and two dashboards must not sign each other out.
      cookiePrefix: cookiePrefix ?? `runvigil-${createHash('sha256').update(secret).digest('hex').slice(0, 8)}`,
      useSecureCookies: publicUrl.startsWith('https:'),
    },
    telemetry: { enabled: false },
    logger: { disabled: true },
    plugins: [
      magicLink({
        expiresIn: DAY_SECONDS,
        storeToken: 'hashed',
        sendMagicLink: ({ token, metadata }) => metadata?.deliver(token),
      }),
    ],
  });

  return {
    async createLink() {
      let link = '';
      const deliver = (token: string): void => {
        link = `${publicUrl}/sign-in/${token}`;
      };
      await auth.api.signInMagicLink({ body: { ...ADMIN, metadata: { deliver } }, headers: new Headers() });
      return link;
    },
    redeem: async (token, headers) =>
      (await auth.api.magicLinkVerify({ query: { token }, headers, asResponse: true })).headers.getSetCookie(),
    isSignedIn: async (headers) => (await auth.api.getSession({ headers })) !== null,
    signOut: async (headers) => (await auth.api.signOut({ headers, asResponse: true })).headers.getSetCookie(),
  };
}
