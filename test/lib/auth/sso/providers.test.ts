import { describe, expect, test } from 'vitest';
import { readVariables } from '@/lib/server/variables';
import { onOneDatabase } from '../../../support/databases';
import { PUBLIC_URL } from '../../../support/feed';
import { CookieJar, ssoVariables, visitProvider } from '../../../support/provider';
import { headersOf, startSignOn } from '../../../support/sign-on';

const ADA = { email: 'Ada@example.com' };
const GOOGLE = { RUNVIGIL_OIDC_REQUIRE_HD: '1' };
const TRUSTING = { RUNVIGIL_OIDC_TRUST_EMAIL: '1' };

test('Google’s issuer needs the hd claim unless that is switched off, and no other does', () => {
  const requiresIt = (issuer: string, more = {}) =>
    readVariables({ ...ssoVariables(PUBLIC_URL, { issuer }), ...more }).sso?.requiresHostedDomain;
  expect([
    requiresIt('https://accounts.google.com/'),
    requiresIt('https://accounts.google.com', { RUNVIGIL_OIDC_REQUIRE_HD: '0' }),
    requiresIt('https://id.example'),
  ]).toEqual([true, false, false]);
});

onOneDatabase((context) => {
  test.each([
    ['google', 'a Workspace account', GOOGLE, {}],
    [
      'google',
      'a Gmail account, where that domain is allowed',
      { ...GOOGLE, RUNVIGIL_OIDC_DOMAINS: 'gmail.com' },
      { email: 'ada@gmail.com', hd: undefined },
    ],
    ['okta', 'an address that only UserInfo verifies', {}, {}],
    ['entra', 'an address whose domain owner is verified', {}, {}],
    ['entra', 'the same, said as text', {}, { xms_edov: '1' }],
    ['entra', 'an address without xms_edov, if addresses are trusted', TRUSTING, { xms_edov: undefined }],
    ['minimal', 'an address that only UserInfo gives', {}, {}],
  ] as const)('%s lets in %s', async (kind, _what, variables, claims) => {
    const { signOn } = await startSignOn(context.db, kind, variables);
    const person = { ...ADA, ...claims };
    expect(await signOn(person)).toMatchObject({
      location: '/',
      principal: { name: person.email.toLowerCase(), role: 'viewer' },
    });
  });

  test.each([
    ['google', 'a personal account with a work address', GOOGLE, { hd: undefined }, 'other_organization'],
    ['google', 'another Workspace’s account', GOOGLE, { hd: 'example.net' }, 'other_organization'],
    ['google', 'an unverified address', GOOGLE, { email_verified: false }, 'unverified'],
    ['okta', 'an address that UserInfo calls unverified', TRUSTING, { email_verified: false }, 'unverified'],
    ['okta', 'an address that nothing verifies', {}, { email_verified: undefined }, 'unverified'],
    ['okta', 'someone who is not assigned to the application', {}, { isBlocked: true }, 'access_denied'],
    ['okta', 'another domain', {}, { email: 'a@example.net' }, 'other_domain'],
    ['okta', 'a subdomain', {}, { email: 'a@sub.example.com' }, 'other_domain'],
    ['okta', 'a domain that only ends alike', {}, { email: 'a@notexample.com' }, 'other_domain'],
    ['okta', 'a wrong client secret', { RUNVIGIL_OIDC_CLIENT_SECRET: 'wrong' }, {}, 'invalid_client'],
    ['entra', 'an address whose domain owner is not verified', TRUSTING, { xms_edov: false }, 'unverified'],
    ['entra', 'an address without xms_edov', {}, { xms_edov: undefined }, 'unverified'],
    ['entra', 'someone with no address', {}, { sub: 'ada', email: undefined }, 'no_email'],
  ] as const)('%s does not let in %s', async (kind, _what, variables, claims, error) => {
    const { signOn } = await startSignOn(context.db, kind, variables);
    expect(await signOn({ ...ADA, ...claims })).toMatchObject({ error, principal: undefined });
  });

  test.each([
    ['example.com', 'example.com'],
    ['example.com,example.org', '*'],
  ])('for the domains %s, Google is asked for the accounts of %s', async (RUNVIGIL_OIDC_DOMAINS, hd) => {
    const { signOn, provider } = await startSignOn(context.db, 'google', { ...GOOGLE, RUNVIGIL_OIDC_DOMAINS });
    await signOn(ADA);
    expect(provider.requests).toMatchObject([{ hd, scope: 'openid email profile', code_challenge_method: 'S256' }]);
  });

  describe('the provider’s answer', () => {
    test('works only in the browser that asked for it, and only once', async () => {
      const { flow, provider } = await startSignOn(context.db, 'okta');
      const { location, cookies } = await flow.begin('/alerts');
      const url = await visitProvider(provider, location, ADA);
      const finish = async (jar: CookieJar) =>
        (await flow.finish(new Request(url, { headers: headersOf(jar) }))).location;
      const jar = new CookieJar().keep(cookies);
      expect([await finish(new CookieJar()), await finish(jar), await finish(jar)]).toEqual([
        '/sign-in?error=unknown_state',
        '/alerts',
        '/sign-in?error=invalid_grant&next=%2Falerts',
      ]);
    });

    test('takes each of two tabs back to its own page', async () => {
      const { begin } = await startSignOn(context.db, 'okta');
      const jar = new CookieJar();
      const [first, second] = [await begin(jar, '/sessions/s1?event=e1'), await begin(jar, '/alerts')];
      expect([(await first(ADA)).location, (await second(ADA)).location]).toEqual(['/sessions/s1?event=e1', '/alerts']);
    });
  });
});
