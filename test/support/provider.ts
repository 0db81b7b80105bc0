// A real OpenID provider on loopback, at which whoever is `next` signs in without being asked anything.
import { generateKeyPairSync } from 'node:crypto';
import http from 'node:http';
import Provider from 'oidc-provider';
import { listening } from './receiver';

export async function startProvider(publicUrl) {
  const server = http.createServer();
  const issuer = `http://127.0.0.1:${await listening(server)}`;
  const state = { issuer, next: undefined, isDown: false };
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const provider = new Provider(issuer, {
    clients: [
      { client_id: 'runvigil', client_secret: 'client-secret', redirect_uris: [`${publicUrl}/api/auth/callback/oidc`] },
    ],
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    jwks: { keys: [key] },
    cookies: { keys: ['cookie-key'] },
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, name: 'Someone', email_verified: true, ...state.next }),
    }),
  });

  async function letIn(request, response) {
    const accountId = state.next.email;
    const grant = new provider.Grant({ accountId, clientId: 'runvigil' });
    grant.addOIDCScope('openid email profile');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
  const answer = provider.callback();
  server.on('request', (request, response) => {
    if (state.isDown) return response.writeHead(503).end();
    return (request.url.startsWith('/interaction/') ? letIn : answer)(request, response);
  });
  return state;
}
