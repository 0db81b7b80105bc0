import fs from 'node:fs';
import type http from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import type createNext from 'next';
import type { Log } from '@/lib/base/log';
import { setRequestPath } from '@/lib/http/request-path';
import { applyContentPolicy } from './content-policy';
import { LAYOUT } from './layout';
import { methodsFrom } from './methods';

/** Next.js prints how long its configuration took to load, and has no setting to stop that. Errors are still shown. */
async function withoutConsoleLog(work: () => Promise<void>): Promise<void> {
  const { log } = console;
  console.log = () => undefined;
  try {
    await work();
  } finally {
    console.log = log;
  }
}

/** Sends Next.js's errors to our log, because Next.js prints them whole and a query's error quotes its parameters. */
function redirectConsoleErrors(log: Log): void {
  console.error = (...parts: unknown[]) =>
    log.failure('A page', parts.find((part) => part instanceof Error) ?? parts.join(' '));
}

/** Paths are checked first, because Next.js answers a malformed % escape with a bare 500. */
function isDecodable(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
}

function sendError(response: http.ServerResponse, status: number, code: string, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { code, message } }));
}

/** Loads the pages and routes. Runvigil owns the HTTP server, so that it controls startup errors and shutdown. */
export async function loadWeb(httpServer: http.Server, isDev: boolean, log: Log): Promise<http.RequestListener> {
  const dir = isDev ? LAYOUT.checkout : LAYOUT.web;
  Object.assign(process.env, { NODE_ENV: isDev ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  if (!isDev) {
    // A standalone build has no next.config.ts. Next.js's own server.js passes the configuration in the same way.
    const { config } = JSON.parse(fs.readFileSync(path.join(dir, '.next/required-server-files.json'), 'utf8')) as {
      config: unknown;
    };
    process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  }
  const next = createRequire(path.join(dir, 'package.json'))('next') as typeof createNext;
  const app = next({ dev: isDev, dir, httpServer });
  await withoutConsoleLog(() => app.prepare());
  if (!isDev) redirectConsoleErrors(log);
  const handle = app.getRequestHandler();
  // In development the routes can change, so the built OpenAPI document may be out of date.
  const methodsOf = isDev ? undefined : methodsFrom(LAYOUT.openApi);
  return (request, response) => {
    applyContentPolicy(request, response, isDev);
    setRequestPath(request);
    const [path = ''] = (request.url ?? '').split('?', 1);
    const methods = methodsOf?.(path);
    if (!isDecodable(path)) sendError(response, 400, 'invalid_request', 'The path has a broken % escape.');
    else if (methods && !methods.includes(request.method ?? ''))
      sendError(
        response.setHeader('allow', methods.join(', ')),
        405,
        'wrong_method',
        `This route takes ${methods.join(', ')}.`,
      );
    else void handle(request, response);
  };
}
