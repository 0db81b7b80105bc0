import { randomBytes } from 'node:crypto';
import type http from 'node:http';

/**
 * Builds the Content-Security-Policy. Pages show untrusted text, and if any ever became markup, it could run and load
 * nothing.
 */
function policyWith(nonce: string, isDev: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${isDev ? " 'unsafe-eval'" : ''}`,
    // Charts and the transcript place their parts with style attributes.
    "style-src 'self' 'unsafe-inline'",
    "object-src 'none'",
    "frame-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Next.js reads the nonce for its own scripts from the request's header. */
export function applyContentPolicy(request: http.IncomingMessage, response: http.ServerResponse, isDev: boolean): void {
  const policy = policyWith(randomBytes(16).toString('base64'), isDev);
  request.headers['content-security-policy'] = policy;
  response.setHeader('content-security-policy', policy);
}
