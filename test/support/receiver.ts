import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { BUDGET_CHECK_PATH } from '@/lib/wire/budget';
import { hostWith } from './processes';
import { later } from './scope';

export async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  later(() => {
    server.close();
    server.closeAllConnections();
  });
  return server.address().port;
}

/** The far end of a channel. `answers` are used up one a request, and then it answers 200. */
export async function startEndpoint(...answers) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const text = (await buffer(request)).toString();
    requests.push({
      url: request.url,
      method: request.method,
      headers: request.headers,
      text,
      body: text && JSON.parse(text),
    });
    const { status = 200, headers, body, hangs } = answers.shift() ?? {};
    if (!hangs) response.writeHead(status, headers).end(body);
  });
  return { url: `http://127.0.0.1:${await listening(server)}/hook-secret`, requests };
}

/**
 * The far end of an agent, for what the real server cannot be made to do. `misbehave` may answer a batch itself, or
 * never; if it returns true the batch does not count as received.
 */
export async function startReceiver(misbehave = () => false, tls = undefined) {
  const batches = [];
  const handle = async (request, response) => {
    if (request.method === 'GET') return response.end('{"status":"ready"}');
    if (request.url === BUDGET_CHECK_PATH) return response.end('{"refusal":null}');
    const text = gunzipSync(await buffer(request)).toString();
    const batch = JSON.parse(text);
    if (misbehave(response, batch, text)) return;
    batches.push(batch);
    response.end(
      JSON.stringify({ accepted: batch.parts.flatMap((part) => part.events).length, rejected: [], atRest: [] }),
    );
  };
  const port = await listening(tls ? https.createServer(tls, handle) : http.createServer(handle));
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${port}`;
  return {
    url,
    port,
    batches,
    events: () => batches.flatMap((batch) => batch.parts).flatMap((part) => part.events),
    host: (env) => hostWith({ RUNVIGIL_URL: url, RUNVIGIL_TOKEN: 'token', ...env }),
  };
}
