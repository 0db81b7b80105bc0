import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { MAX_BATCH_EVENTS, MAX_BODY_BYTES, MAX_INFLATED_BYTES } from '@/lib/wire/limits';
import { fileOf, HOST, sourceOf } from '../../support/feed';
import { init, reply, result } from '../../support/messages';
import { startServer } from '../../support/processes';

let server;
beforeAll(async () => {
  server = await startServer();
});

const batchOf = (parts, fields) => ({ version: 1, sentAt: Date.now(), host: HOST, parts, ...fields });
const post = (body, init) =>
  server.request('/api/v1/ingest', { method: 'POST', body, headers: { 'content-encoding': 'gzip' }, ...init });
const zipped = (value) => gzipSync(JSON.stringify(value));

const withEvents = (json) =>
  gzipSync(JSON.stringify(batchOf([{ source: sourceOf(), events: ['EVENTS'] }])).replace('"EVENTS"', json));
const listOf = (item, length) => `[${`${item},`.repeat(length - 1)}${item}]`;

describe('ingest', () => {
  test.each([
    ['a body over the limit', 413, /^The body is larger than 8 MB/, () => post(Buffer.alloc(MAX_BODY_BYTES + 1))],
    [
      'one that does not declare its length',
      413,
      /^The body is larger/,
      () => post(Readable.from([Buffer.alloc(MAX_BODY_BYTES + 1)]), { duplex: 'half' }),
    ],
    [
      'one that inflates past the limit',
      413,
      /decompressed body is larger than 32 MB/,
      () => post(gzipSync(Buffer.alloc(MAX_INFLATED_BYTES + 1))),
    ],
    [
      'too many events',
      413,
      /5000 events/,
      () => post(zipped(batchOf([{ source: sourceOf(), events: Array(MAX_BATCH_EVENTS + 1).fill(0) }]))),
    ],
    ['ten million events', 413, /A list .* 40,000 values/, () => post(withEvents(listOf('{}', 1e7).slice(1, -1)))],
    [
      'ten million items in short lists',
      413,
      /A request may hold/,
      () => post(withEvents(listOf(listOf('{}', 1000), 1e4))),
    ],
    [
      'too many invalid values',
      413,
      /invalid values/,
      () =>
        post(
          withEvents(
            Array(60)
              .fill(`{"meta":{"kind":"init","tools":${listOf(0, 2000)}}}`)
              .join(),
          ),
        ),
    ],
    ['broken gzip', 400, /gzip/, () => post('not gzip')],
    ['broken JSON', 400, /JSON/, () => post(gzipSync('{'))],
    ['a version from the future', 400, /version 1, not 2/, () => post(zipped(batchOf([], { version: 2 })))],
    ['a batch with no host', 400, /^host: /, () => post(zipped(batchOf([], { host: undefined })))],
    ['another encoding', 415, /gzip/, () => post('x', { headers: { 'content-encoding': 'br' } })],
  ])('refuses %s with %i', async (_what, status, message, send) => {
    const response = await send();
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringMatching(message)]);
  });

  test('stores a small batch that inflates to a large one, whatever its text looks like', async () => {
    const part = fileOf([reply({ session_id: 'inflating' })]);
    part.events[0].content.text = '\\",{['.repeat(100_000);
    const body = zipped(batchOf([part]));
    expect([body.length < 16_000, (await (await post(body)).json()).accepted]).toEqual([true, 1]);
    expect((await server.api('/sessions/inflating/events')).items[0].content.text).toHaveLength(500_000);
  });

  test('stores NUL and lone surrogates from any sender as replacement characters', async () => {
    const part = fileOf([reply({ session_id: 'odd' })]);
    part.events[0].content.text = 'a\0b\ud83d';
    expect((await (await post(zipped(batchOf([part])))).json()).accepted).toBe(1);
    expect((await server.api('/sessions/odd/events')).items[0].content.text).toBe('a\uFFFDb\uFFFD');
  });

  test('announces on the live stream which session changed, and no more', async () => {
    const stream = (await server.request('/api/v1/live')).body.pipeThrough(new TextDecoderStream()).getReader();
    await post(zipped(batchOf([fileOf([init({ session_id: 'fresh' })])])));
    let received = '';
    while (!received.includes('fresh')) received += (await stream.read()).value;
    expect(received).toContain('event: change\ndata: {"sessionIds":["fresh"]}\n\n');
    await stream.cancel();
  });
});

describe('lists', () => {
  const project = `o'brien & "sons" 100%`;
  const ids = ['a/1', 'b 2', 'c%3', 'd', 'e'];

  beforeAll(async () => {
    const parts = ids.map((session_id) =>
      fileOf([init({ session_id }), result({ session_id, is_error: session_id === 'd' })], { project }),
    );
    await post(zipped(batchOf(parts)));
  });

  test('pages cover every session once, also where they started at the same instant', async () => {
    const seen = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await server.api(
        `/sessions?${new URLSearchParams({ project, limit: 2, ...(cursor && { cursor }) })}`,
      );
      seen.push(...page.items.map(({ id }) => id));
      cursor = page.nextCursor;
    }
    expect(seen.sort()).toEqual(ids);
  });

  test('filters combine', async () => {
    const found = async (filter) =>
      (await server.api(`/sessions?${new URLSearchParams({ project, ...filter })}`)).items.map(({ id }) => id);
    expect(await found({ status: 'failed,lost', host: HOST.name })).toEqual(['d']);
    expect(await found({ to: '2026-01-01' })).toEqual([]);
  });

  test.each(ids.slice(0, 3))('the id %s stays text in a path', async (id) => {
    expect((await server.api(`/sessions/${encodeURIComponent(id)}`)).id).toBe(id);
  });

  test('a retired host leaves the list, keeps its sessions, and comes back when it reports', async () => {
    const listed = async () => (await server.api('/hosts')).items.map(({ id }) => id);
    await server.request(`/api/v1/hosts/${HOST.id}`, { method: 'DELETE' });
    expect([await listed(), (await server.api('/sessions/d')).host]).toEqual([[], HOST.name]);
    await post(zipped(batchOf([])));
    expect(await listed()).toEqual([HOST.id]);
  });
});

test.each([
  ['/sessions?limit=0', 400, 'limit'],
  ['/sessions?limit=201', 400, 'limit'],
  ['/sessions?limit=1.5', 400, 'limit'],
  ['/sessions?cursor=%00', 400, 'cursor'],
  ['/sessions?status=sleepy', 400, 'status'],
  ['/sessions?project=%00', 400, 'project'],
  ['/sessions/%00', 400, 'id'],
  ['/sessions/%ff', 400, 'escape'],
  ['/sessions/unknown', 404, 'no session'],
  ['/sessions/unknown/events', 404, 'no session'],
  ['/costs?groupBy=mood', 400, 'groupBy'],
  ['/costs?from=soon', 400, 'from'],
  ['/costs?from=2026-02-30T00:00:00Z', 400, 'from'],
  ['/costs?from=2026-02-02&to=2026-02-01', 400, 'from'],
  ['/costs?timeZone=Mars', 400, 'timeZone'],
  ['/costs?label=team', 400, 'label'],
  ['/costs?format=xls', 400, 'format'],
  ['/costs/sessions?measure=mood', 400, 'measure'],
  ['/costs/sessions?except=shop', 400, 'must be a JSON list'],
  ['/projects/nothing', 404, 'no project'],
  ['/alerts?state=loud', 400, 'state'],
  ['/alerts/unknown', 404, 'no alert'],
  ['/fleet-health?from=soon', 400, 'from'],
  ['/nothing', 404, 'no such route'],
])('%s is a %i that names the cause', async (route, status, cause) => {
  const response = await server.request(`/api/v1${route}`);
  expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(cause)]);
});

test.each([
  ['PATCH', '/rules/sleepy', {}, 404, 'The kinds are stuck, '],
  ['PATCH', '/rules/stuck', { modelSilenceSeconds: 0 }, 400, 'modelSilenceSeconds'],
  ['PATCH', '/rules/stuck', { afterSeconds: 5 }, 400, 'afterSeconds'],
  ['PUT', '/policy', { version: 'newest' }, 400, 'version'],
  ['PUT', '/policy?revision=old', {}, 400, 'revision'],
  ['PUT', '/prices', { aliases: [{ alias: 'fast', model: 'nothing' }] }, 400, 'has no price'],
  [
    'PUT',
    '/prices',
    { prices: [{ model: 'fast', rates: [1, 1, 1, 1, 1] }], aliases: [{ alias: 'fast', model: 'claude-haiku-4-5' }] },
    400,
    'cannot both have a price of its own and be an alias',
  ],
  ['PUT', '/prices', { prices: [{ model: 'a', rates: [-1, 0, 0, 0, 0] }] }, 400, 'rates'],
  ['PUT', '/projects/a/budget', { monthlyUsd: 0 }, 400, 'monthlyUsd'],
  ['PATCH', '/projects/nothing', { name: 'b' }, 404, 'no project'],
  ['PATCH', '/projects/a', { name: '..' }, 400, 'address'],
  ['POST', '/silences', { seconds: 60 }, 400, 'project, a host, a job or a kind'],
  ['POST', '/channels', { name: 'a', type: 'pigeon' }, 400, 'type'],
  ['POST', '/channels', { name: 'a', type: 'slack', url: 'file:///tmp/x' }, 400, 'url'],
  [
    'POST',
    '/channels',
    { name: 'a', type: 'webhook', url: 'http://127.0.0.1:9/' },
    400,
    'RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS',
  ],
  ['POST', '/channels/unknown/test', undefined, 404, 'no channel'],
])('%s %s with %j is a %i that names the cause', async (method, route, json, status, cause) => {
  const response = await server.request(`/api/v1${route}`, { method, json });
  expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(cause)]);
});
