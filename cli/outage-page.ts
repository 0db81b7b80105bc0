// Next.js can only answer 500 for a page that fails, so the database is checked before a page is rendered.
import type http from 'node:http';
import type { Availability } from '@/lib/pipeline/availability';

const RELOAD_SECONDS = '3';

/** These paths are files and routes, which need no database or answer for themselves. */
const NOT_A_PAGE = /^\/(?:api\/|_next\/|metrics\b|icon\.svg)/;

/** `message` is one of our own fixed sentences, so it needs no escaping. */
const pageWith = (message: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Not available · Runvigil</title>
<main style="max-width: 28rem; margin: 20vh auto 0; padding: 0 1rem; font: 14px/1.5 system-ui, sans-serif">
<h1 style="font-size: 18px">Runvigil is not available</h1>
<p role="status">${message} The page comes back by itself.</p>
</main>
</html>`;

export function sendOutagePage(response: http.ServerResponse, message: string): void {
  const headers = {
    'content-type': 'text/html',
    'cache-control': 'no-store',
    'retry-after': RELOAD_SECONDS,
    refresh: RELOAD_SECONDS,
  };
  response.writeHead(503, headers).end(pageWith(message));
}

/** A move between pages has the `rsc` header. It is left to Next.js, which shows the error inside the dashboard. */
const isPageLoad = ({ method, url = '', headers }: http.IncomingMessage): boolean =>
  (method === 'GET' || method === 'HEAD') && headers.rsc === undefined && !NOT_A_PAGE.test(url);

/** Answers a page with a 503 that names the cause while the database is down. The browser then reloads it by itself. */
export function withOutagePage(handle: http.RequestListener, availability: Availability): http.RequestListener {
  return (request, response) => {
    if (!isPageLoad(request)) return handle(request, response);
    const showOutage = ({ message }: Error): void => sendOutagePage(response, message);
    availability.guard(() => availability.check()).then(() => handle(request, response), showOutage);
  };
}
