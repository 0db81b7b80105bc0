import fs from 'node:fs';
import type http from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import type createNext from 'next';
import type { Log } from '@/lib/base/log';
import { applyContentPolicy } from './content-policy';
import { LAYOUT } from './layout';
import { methodsFrom } from './methods';

/** Next.js reports how long its configuration took to load, and has no setting against it. Errors still show. */
async function withoutChatter(work: () => Promise<void>): Promise<void> {
  const { log } = console;
  console.log = () => undefined;
  try {
    await work();
  } finally {
    console.log = log;
  }
}

/** Next.js prints a page's fault whole, and that of a query quotes its parameters. */
function takeOverErrors(log: Log): void {
  console.error = (...parts: unknown[]) =>
    log.failure('A page', parts.find((part) => part instanceof Error) ?? parts.join(' '));
}

/** Next.js answers a broken escape in a path with a bare 500. */
function isDecodable(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
}

function refuse(response: http.ServerResponse, status: number, code: string, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { code, message } }));
}

/** Loads the pages and routes. Runvigil owns the HTTP server, so that it decides how a start fails and how a stop goes. */
export async function loadWeb(httpServer: http.Server, isDev: boolean, log: Log): Promise<http.RequestListener> {
  const dir = isDev ? LAYOUT.checkout : LAYOUT.web;
  Object.assign(process.env, { NODE_ENV: isDev ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  if (!isDev) {
    // A standalone build has no next.config.ts. Its own server.js hands the configuration over in the same way.
    const { config } = JSON.parse(fs.readFileSync(path.join(dir, '.next/required-server-files.json'), 'utf8')) as {
      config: unknown;
    };
    process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  }
  const next = createRequire(path.join(dir, 'package.json'))('next') as typeof createNext;
  const app = next({ dev: isDev, dir, httpServer });
  await withoutChatter(() => app.prepare());
  if (!isDev) takeOverErrors(log);
  const handle = app.getRequestHandler();
  // While developing, routes change under the document.
  const methodsOf = isDev ? undefined : methodsFrom(LAYOUT.openApi);
  return (request, response) => {
    applyContentPolicy(request, response, isDev);
    const [path = ''] = (request.url ?? '').split('?', 1);
    const methods = methodsOf?.(path);
    if (!isDecodable(path)) refuse(response, 400, 'invalid_request', 'The path has a broken % escape.');
    else if (methods && !methods.includes(request.method ?? ''))
      refuse(
        response.setHeader('allow', methods.join(', ')),
        405,
        'wrong_method',
        `This route takes ${methods.join(', ')}.`,
      );
    else void handle(request, response);
  };
}
