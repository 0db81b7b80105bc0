import { hashPassword, verifyPassword } from 'better-auth/crypto';
import type { Db } from '@/db/database';
import { principalOf } from '@/lib/access/auth-rows';
import type { Principal } from '@/lib/access/authorize';
import { ensureFirstAdmin } from '@/lib/access/users';
import { type AuthSettings, createAuth } from './better-auth';
import { SSO_PROVIDER } from './sso';

/** The ways to sign in and out. A method that returns cookies returns none if the sign-in fails. */
export interface SignIn {
  /** Returns a link that signs the first admin in once. */
  createLink(): Promise<string>;
  withLink(token: string, headers: Headers): Promise<string[]>;
  withPassword(email: string, password: string): Promise<string[]>;
  beginSso(): Promise<{ location: string; cookies: string[] }>;
  finishSso(request: Request): Promise<Response>;
  findPrincipal(headers: Headers): Promise<Principal | undefined>;
  signOut(headers: Headers): Promise<string[]>;
  hash(password: string): Promise<string>;
  checkPassword(password: string, hash: string): Promise<boolean>;
}

const MAX_CACHED_COOKIES = 1000;

const cookiesOf = (response: Response): string[] => response.headers.getSetCookie();

export async function createSignIn(db: Db, settings: AuthSettings): Promise<SignIn> {
  const { api } = await createAuth(db, { ...settings, sso: undefined });
  // Single sign-on is set up on first use, so that a slow provider cannot delay the start or password sign-ins.
  let withSso: ReturnType<typeof createAuth> | undefined;
  const sso = (): ReturnType<typeof createAuth> => {
    withSso ??= createAuth(db, settings).catch((error: unknown) => {
      withSso = undefined;
      throw error;
    });
    return withSso;
  };

  // A cookie always names the same sign-in, so that is cached. Its validity is checked on every request.
  const signInIds = new Map<string, string>();

  return {
    async createLink() {
      let link = '';
      const deliver = (token: string): void => {
        link = `${settings.publicUrl}/sign-in/${token}`;
      };
      await api.signInMagicLink({
        body: { email: await ensureFirstAdmin(db), metadata: { deliver } },
        headers: new Headers(),
      });
      return link;
    },
    withLink: async (token, headers) =>
      cookiesOf(await api.magicLinkVerify({ query: { token }, headers, asResponse: true })),
    withPassword: async (email, password) =>
      cookiesOf(await api.signInEmail({ body: { email, password }, asResponse: true })),
    async beginSso() {
      const body = { provider: SSO_PROVIDER, callbackURL: '/', errorCallbackURL: '/sign-in' };
      const response = await (await sso()).api.signInSocial({ body, asResponse: true });
      const location = response.headers.get('location');
      if (!location) throw new Error('The provider gave no discovery document at its issuer’s address.');
      return { location, cookies: cookiesOf(response) };
    },
    async finishSso({ url, headers }) {
      const callback = `${settings.publicUrl}/api/auth/callback/${SSO_PROVIDER}${new URL(url).search}`;
      return (await sso()).handler(new Request(callback, { headers }));
    },
    async findPrincipal(headers) {
      const cookies = headers.get('cookie') ?? '';
      const id = signInIds.get(cookies) ?? (await api.getSession({ headers }))?.session.id;
      if (id === undefined) return undefined;
      if (signInIds.size >= MAX_CACHED_COOKIES) signInIds.clear();
      signInIds.set(cookies, id);
      return principalOf(db, id, Date.now());
    },
    signOut: async (headers) => cookiesOf(await api.signOut({ headers, asResponse: true })),
    hash: hashPassword,
    checkPassword: (password, hash) => verifyPassword({ password, hash }),
  };
}
