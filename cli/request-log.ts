import type http from 'node:http';
import { SECOND } from '@/lib/base/time';
import { setClientAddress } from '@/lib/http/client-address';
import type { Runtime } from '@/lib/server/runtime';

/**
 * A path can hold a secret or a name, so logs and metrics record only its area. `held` is long polls and event streams.
 */
const AREAS = Object.entries({
  ingest: /^\/api\/v1\/ingest\b/,
  held: /^\/api\/v1\/(?:control|(?:overview\/|sessions\/[^/]+\/)?live)\b/,
  probe: /^\/(?:api\/health|metrics)\b/,
  api: /^\/api\//,
  asset: /^\/_next\//,
});

const areaOf = (url = ''): string => AREAS.find(([, pattern]) => pattern.test(url))?.[0] ?? 'page';

/** Counts and logs each request, and records the client's address for the routes. */
export function withRequestLog(
  handle: http.RequestListener,
  { metrics, log }: Runtime,
  proxies: number,
): http.RequestListener {
  return (request, response) => {
    const [startedAt, area] = [performance.now(), areaOf(request.url)];
    setClientAddress(request, proxies);
    response.once('finish', () => {
      const [ms, status] = [performance.now() - startedAt, response.statusCode];
      metrics.recordRequest(area, status, ms / SECOND);
      log.debug({ method: request.method, area, status, ms: Math.round(ms) }, 'Answered');
    });
    handle(request, response);
  };
}
