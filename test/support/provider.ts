// A real OpenID provider on loopback, at which whoever is `next` signs in without being asked anything. It can behave as
// Google, Okta or Entra do.
import { generateKeyPairSync } from 'node:crypto';
import http from 'node:http';
import Provider from 'oidc-provider';
import { listening } from './receiver';

export const CLIENT = { clientId: '1234-runvigil.apps.example', clientSecret: 'client-secret~with+signs' };

type Claims = Record<string, unknown>;

interface Behaviour {
  /** The issuer's path. */
  path?: string;
  /** The claims that each scope gives. Any other scope is refused. */
  claims: Record<string, string[]>;
  defaults: Claims;
  notInIdToken?: string[];
  notInUserInfo?: string[];
  /** The client id in a Basic header is compared without being decoded. */
  takesClientIdLiterally?: boolean;
}

const STANDARD = { openid: ['sub'], email: ['email', 'email_verified'], profile: ['name'] };
const ENTRA_CLAIMS = ['xms_edov', 'groups', 'roles'];

const BEHAVIOURS = {
  google: {
    claims: { ...STANDARD, openid: ['sub', 'hd'] },
    defaults: { email_verified: true, hd: 'example.com' },
    takesClientIdLiterally: true,
  },
  okta: {
    claims: { ...STANDARD, groups: ['groups'] },
    defaults: { email_verified: true },
    notInIdToken: ['email_verified', 'groups'],
  },
  entra: {
    path: '/tenant-id/v2.0',
    claims: { ...STANDARD, openid: ['sub', ...ENTRA_CLAIMS], email: ['email'] },
    defaults: { xms_edov: true },
    notInUserInfo: [...ENTRA_CLAIMS, '_claim_names', '_claim_sources'],
  },
  // The standard lets a provider give every claim but the subject through UserInfo alone.
  minimal: { claims: STANDARD, defaults: { email_verified: true }, notInIdToken: ['email', 'email_verified', 'name'] },
} satisfies Record<string, Behaviour>;

export type ProviderKind = keyof typeof BEHAVIOURS;

export interface TestProvider {
  issuer: string;
  /** Where it really listens. This differs from the issuer's origin if it was given another. */
  localOrigin: string;
  /** Who signs in next. Their subject is their address, unless they have a `sub`. */
  next: Claims;
  isDown: boolean;
  /** The query of each authorisation request. */
  requests: Record<string, string>[];
  handle: http.RequestListener;
}

const newKey = () => generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
let key: ReturnType<typeof newKey> | undefined;

export async function startProvider(publicUrl: string, kind: ProviderKind, origin?: string): Promise<TestProvider> {
  const behaviour: Behaviour = BEHAVIOURS[kind];
  const { path = '', claims } = behaviour;
  const server = http.createServer(handle);
  const localOrigin = `http://127.0.0.1:${await listening(server)}`;
  const issuer = (origin ?? localOrigin) + path;
  const state: TestProvider = { issuer, localOrigin, next: {}, isDown: false, requests: [], handle };

  function claimsFor(use: string): Claims {
    const leftOut = (use === 'id_token' ? behaviour.notInIdToken : behaviour.notInUserInfo) ?? [];
    const all = Object.entries({ name: 'Someone', ...behaviour.defaults, ...state.next });
    return Object.fromEntries(all.filter(([name]) => !leftOut.includes(name)));
  }

  key ??= newKey();
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: CLIENT.clientId,
        client_secret: CLIENT.clientSecret,
        redirect_uris: [`${publicUrl}/api/auth/callback/oidc`],
      },
    ],
    claims,
    conformIdTokenClaims: false,
    jwks: { keys: [key] },
    cookies: { keys: ['cookie-key'] },
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, sub) => ({ accountId: sub, claims: (use) => ({ ...claimsFor(use), sub }) }),
  });
  provider.proxy = true;
  const answer = provider.callback();

  async function resultOfInteraction(): Promise<object> {
    const scope = state.requests.at(-1)?.scope ?? '';
    if (state.next.isBlocked) return { error: 'access_denied' };
    if (!scope.split(' ').every((one) => one in claims)) return { error: 'invalid_scope' };
    const accountId = String(state.next.sub ?? state.next.email);
    const grant = new provider.Grant({ accountId, clientId: CLIENT.clientId });
    grant.addOIDCScope(scope);
    return { login: { accountId }, consent: { grantId: await grant.save() } };
  }

  async function handle(request: http.IncomingMessage, response: http.ServerResponse): Promise<unknown> {
    if (state.isDown) return response.writeHead(503).end();
    const url = new URL(request.url ?? '', issuer);
    Object.assign(request.headers, { host: url.host, 'x-forwarded-proto': url.protocol.slice(0, -1) });
    if (url.pathname.startsWith('/interaction/'))
      return provider.interactionFinished(request, response, await resultOfInteraction());
    if (url.pathname === `${path}/auth`) state.requests.push(Object.fromEntries(url.searchParams));
    const basic = /^Basic (.+)/.exec(request.headers.authorization ?? '')?.[1];
    if (behaviour.takesClientIdLiterally && basic && !atob(basic).startsWith(`${CLIENT.clientId}:`))
      return response.writeHead(401, { 'content-type': 'application/json' }).end('{"error":"invalid_client"}');
    return answer(Object.assign(request, { originalUrl: request.url, url: request.url?.slice(path.length) }), response);
  }
  return state;
}

export class CookieJar {
  readonly cookies = new Map<string, string>();

  get header(): string {
    return [...this.cookies].map((pair) => pair.join('=')).join('; ');
  }

  keep(setCookies: string[]): this {
    for (const line of setCookies) {
      const [, name = '', value = ''] = /^([^=]+)=([^;]*)/.exec(line) ?? [];
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return this;
  }
}

/** Follows the provider's redirects as a browser would, and returns the URL to which it sends this person back. */
export async function visitProvider(provider: TestProvider, location: string, person: Claims): Promise<string> {
  provider.next = person;
  const jar = new CookieJar();
  const { origin } = new URL(provider.issuer);
  let url = new URL(location);
  while (url.origin === origin) {
    const options = { redirect: 'manual', headers: { cookie: jar.header } } as const;
    const response = await fetch(provider.localOrigin + url.pathname + url.search, options);
    jar.keep(response.headers.getSetCookie());
    if (!response.headers.has('location')) throw new Error(`The provider answered ${await response.text()}`);
    url = new URL(response.headers.get('location') ?? '', url);
  }
  return url.href;
}

/** The variables of a server that uses this provider. */
export const ssoVariables = (publicUrl: string, { issuer }: TestProvider): Record<string, string> => ({
  RUNVIGIL_PUBLIC_URL: publicUrl,
  RUNVIGIL_OIDC_ISSUER: issuer,
  RUNVIGIL_OIDC_CLIENT_ID: CLIENT.clientId,
  RUNVIGIL_OIDC_CLIENT_SECRET: CLIENT.clientSecret,
  RUNVIGIL_OIDC_DOMAINS: 'example.com, Example.org',
});
