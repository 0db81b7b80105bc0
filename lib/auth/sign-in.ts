import { hashPassword, verifyPassword } from 'better-auth/crypto';
import type { Db } from '@/db/database';
import { principalOf } from '@/lib/access/auth-rows';
import type { Principal } from '@/lib/access/authorize';
import { firstAdmin } from '@/lib/access/users';
import { type AuthSettings, createAuth } from './better-auth';
import { SSO_PROVIDER } from './sso';

/** The ways in and out. Each that gives cookies gives none if it fails. */
export interface SignIn {
  /** A link that signs the first admin in, once. */
  createLink(): Promise<string>;
  withLink(token: string, headers: Headers): Promise<string[]>;
  withPassword(email: string, password: string): Promise<string[]>;
  beginSso(): Promise<{ location: string; cookies: string[] }>;
  finishSso(request: Request): Promise<Response>;
  whoIs(headers: Headers): Promise<Principal | undefined>;
  signOut(headers: Headers): Promise<string[]>;
  hash(password: string): Promise<string>;
  matches(password: string, hash: string): Promise<boolean>;
}

const REMEMBERED_COOKIES = 1000;

const cookiesOf = (response: Response): string[] => response.headers.getSetCookie();

export async function createSignIn(db: Db, settings: AuthSettings): Promise<SignIn> {
  const { api } = await createAuth(db, { ...settings, sso: undefined });
  // Setting single sign-on up waits for the provider, which must hold up neither the start nor anyone with a password.
  let withSso: ReturnType<typeof createAuth> | undefined;
  const sso = (): ReturnType<typeof createAuth> => {
    withSso ??= createAuth(db, settings).catch((error: unknown) => {
      withSso = undefined;
      throw error;
    });
    return withSso;
  };

  // Only which sign-in a cookie names is remembered, since that cannot change. Whether it still holds is asked every time.
  const signInIds = new Map<string, string>();

  return {
    async createLink() {
      let link = '';
      const deliver = (token: string): void => {
        link = `${settings.publicUrl}/sign-in/${token}`;
      };
      await api.signInMagicLink({
        body: { email: await firstAdmin(db), metadata: { deliver } },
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
    async whoIs(headers) {
      const cookies = headers.get('cookie') ?? '';
      const id = signInIds.get(cookies) ?? (await api.getSession({ headers }))?.session.id;
      if (id === undefined) return undefined;
      if (signInIds.size >= REMEMBERED_COOKIES) signInIds.clear();
      signInIds.set(cookies, id);
      return principalOf(db, id, Date.now());
    },
    signOut: async (headers) => cookiesOf(await api.signOut({ headers, asResponse: true })),
    hash: hashPassword,
    matches: (password, hash) => verifyPassword({ password, hash }),
  };
}
