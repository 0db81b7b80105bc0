// Talks to the OpenID Connect provider. None of its tokens is kept, because a stored one could only be stolen.
import * as client from 'openid-client';
import { getProxyForUrl } from 'proxy-from-env';
import { fetch, ProxyAgent } from 'undici';
import { MINUTE } from '@/lib/base/time';
import { isLoopback } from '@/lib/wire/address';
import { SsoError } from '../sign-in-errors';
import { needsUserInfo, type ProviderClaims } from './claims';
import { GMAIL_DOMAIN, type SsoSettings } from './settings';

/** The browser keeps these random values while it is at the provider, whose answer must then match them. */
export interface Checks {
  state: string;
  nonce: string;
  codeVerifier: string;
}

const TIMEOUT_SECONDS = 10;
const DISCOVERY_LIFETIME_MS = 10 * MINUTE;

const proxyAgents = new Map<string, ProxyAgent>();

function proxyAgentFor(url: string): ProxyAgent | undefined {
  const proxy = isLoopback(new URL(url).hostname) ? '' : getProxyForUrl(url);
  if (proxy && !proxyAgents.has(proxy)) proxyAgents.set(proxy, new ProxyAgent(proxy));
  return proxyAgents.get(proxy);
}

/** Node's own `fetch` ignores HTTPS_PROXY. */
const fetchThroughProxy: client.CustomFetch = async (url, options) => {
  const response = await fetch(url, { ...(options as Parameters<typeof fetch>[1]), dispatcher: proxyAgentFor(url) });
  return response as unknown as Response;
};

/**
 * HTTP Basic is the only method that every provider must support. The library's own version also escapes "-" and ".",
 * and Google then does not recognise its client ids.
 */
function clientAuthOf({ clientId, clientSecret }: SsoSettings): client.ClientAuth {
  if (!clientSecret) return client.None();
  const credentials = btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`);
  return (_server, _client, _body, headers) => headers.set('authorization', `Basic ${credentials}`);
}

/** This only narrows Google's list of accounts. A person can remove it from the URL, so the claim is checked too. */
function hostedDomainHint({ requiresHostedDomain, domains }: SsoSettings): { hd?: string } {
  if (!requiresHostedDomain || domains.includes(GMAIL_DOMAIN)) return {};
  return { hd: domains.length === 1 ? domains[0] : '*' };
}

function errorCodeOf(error: unknown): string {
  if (error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError)
    return error.error;
  if (error instanceof client.WWWAuthenticateChallengeError)
    return error.cause[0]?.parameters.error ?? 'invalid_client';
  if (!(error instanceof client.ClientError)) return 'unreachable';
  return ['OAUTH_TIMEOUT', 'OAUTH_RESPONSE_IS_NOT_CONFORM'].includes(error.code ?? '')
    ? 'unreachable'
    : 'invalid_response';
}

function fail(cause: unknown): never {
  throw new SsoError(errorCodeOf(cause), { cause });
}

export const newChecks = (): Checks => ({
  state: client.randomState(),
  nonce: client.randomNonce(),
  codeVerifier: client.randomPKCECodeVerifier(),
});

export class Provider {
  private discovered?: { configuration: client.Configuration; at: number };

  constructor(
    private readonly settings: SsoSettings,
    private readonly callbackUrl: string,
    private readonly now: () => number,
  ) {}

  async authorizationUrl({ state, nonce, codeVerifier }: Checks, wantsGroups: boolean): Promise<string> {
    const configuration = await this.discover();
    // Okta sends groups only for this scope, and Google and Entra refuse a scope that they do not know.
    const hasGroupsScope = wantsGroups && configuration.serverMetadata().scopes_supported?.includes('groups');
    return client.buildAuthorizationUrl(configuration, {
      redirect_uri: this.callbackUrl,
      scope: `openid email profile${hasGroupsScope ? ' groups' : ''}`,
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(codeVerifier),
      code_challenge_method: 'S256',
      ...hostedDomainHint(this.settings),
    }).href;
  }

  /** `query` is that of the request with which the provider has sent the browser back. */
  async fetchClaims(query: string, checks: Checks, wantsGroups: boolean): Promise<ProviderClaims> {
    const configuration = await this.discover();
    const tokens = await client
      .authorizationCodeGrant(configuration, new URL(this.callbackUrl + query), {
        expectedState: checks.state,
        expectedNonce: checks.nonce,
        pkceCodeVerifier: checks.codeVerifier,
      })
      .catch(fail);
    // With a nonce to check, the library refuses an answer that has no ID token.
    const idToken = tokens.claims() as client.IDToken;
    if (!needsUserInfo(idToken, this.settings, wantsGroups) || !configuration.serverMetadata().userinfo_endpoint)
      return { idToken };
    return {
      idToken,
      userInfo: await client.fetchUserInfo(configuration, tokens.access_token, idToken.sub).catch(fail),
    };
  }

  /** This runs on first use, so that a slow provider cannot delay the start or password sign-ins. */
  private async discover(): Promise<client.Configuration> {
    if (this.discovered && this.now() - this.discovered.at < DISCOVERY_LIFETIME_MS)
      return this.discovered.configuration;
    // Given the document's own URL, the library accepts an issuer that is spelt otherwise, as with a slash at the end.
    const url = new URL(`${this.settings.issuer}/.well-known/openid-configuration`);
    const configuration = await client
      .discovery(url, this.settings.clientId, undefined, clientAuthOf(this.settings), {
        [client.customFetch]: fetchThroughProxy,
        timeout: TIMEOUT_SECONDS,
        execute: [
          client.enableNonRepudiationChecks,
          ...(url.protocol === 'http:' ? [client.allowInsecureRequests] : []),
        ],
      })
      .catch(fail);
    this.discovered = { configuration, at: this.now() };
    return configuration;
  }
}
