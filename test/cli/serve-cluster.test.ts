import http from 'node:http';
import postgres from 'postgres';
import { beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { findPostgres, startPostgres } from '@/scripts/postgres.js';
import { init, inSession, reply, result } from '../support/messages';
import { join } from '../support/people';
import { hostWith, logOf, runvigil, startServer } from '../support/processes';
import { startEndpoint } from '../support/receiver';
import { replay } from '../support/recordings';
import { found, later, scratch } from '../support/scope';

describe.skipIf(!found.postgresUrl)('two servers on one Postgres', () => {
  let database;
  let env;
  let one;
  let other;
  beforeAll(async () => {
    database = await startPostgres(findPostgres(), { fsync: false });
    later(database.stop);
    env = { DATABASE_URL: database.url, RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS: '1', RUNVIGIL_MAX_BATCHES: '3' };
  });

  // Some tests end a server. The rest share the two that are running.
  beforeEach(async () => {
    const running = (server) => (server?.process.isRunning() ? server : startServer({ env }));
    [one, other] = await Promise.all([running(one), running(other)]);
  });
  const stopBoth = () => Promise.all([one.process.kill(), other.process.kill()]);

  async function query(text) {
    const client = postgres(database.url);
    return client.unsafe(text).finally(() => client.end());
  }
  const answers = (count) => Array.from({ length: count }, () => reply());
  const inputOf = async (server, id) => (await server.api(`/sessions/${id}`)).tokens?.input;

  async function expectLive(reader, writer) {
    const live = (await reader.request('/api/v1/live')).body.pipeThrough(new TextDecoderStream()).getReader();
    const { stream, id } = replay('2.1.358/tools');
    await writer.host()('pipe').finish(stream);
    for (let received = ''; !received.includes(id); ) received += (await live.read()).value;
    await live.cancel();
    expect((await reader.api(`/sessions/${id}`)).status).toBe('succeeded');
  }

  test('started at once, they migrate once, and an event sent to one is live on the other', async () => {
    expect(
      await query('select count(*)::int, count(distinct created_at)::int as kinds from runvigil_migrations'),
    ).toSatisfy(([{ count, kinds }]) => count === kinds);
    await expectLive(other, one);
  });

  test('a cookie from one works on the other, whose stream ends when the first removes its user', async () => {
    const user = await join(one, 'member');
    const stream = await other.request('/api/v1/live', { token: null, headers: user.headers });
    await one.request(`/api/v1/users/${user.id}`, { method: 'DELETE' });
    expect(await stream.text()).toMatch(/^event: ping/);
  });

  test('each alert is sent once', async () => {
    const { url, requests } = await startEndpoint();
    const projects = ['a', 'b', 'c', 'd', 'e'];
    const json = { name: 'Hook', type: 'webhook', url, projects, groupWaitSeconds: 0 };
    await one.api('/channels', { method: 'POST', json });
    const fail = (server, project) =>
      server
        .host()('pipe', '--project', project)
        .finish(inSession(project, [init(), result({ is_error: true })]));
    const received = () => requests.map(({ body }) => body.data.projects[0]).sort();
    await Promise.all([fail(one, 'a'), fail(other, 'b'), fail(one, 'c'), fail(other, 'd')]);
    await expect.poll(received).toHaveLength(4);
    // By the time that a later one is sent, a duplicate of any of these would have been.
    await fail(other, 'e');
    await expect.poll(received).toEqual(projects);
  });

  test('past its limit of batches a server answers 429 with Retry-After, and then takes them again', async () => {
    const headers = { authorization: `Bearer ${one.token}` };
    const stalled = [1, 2, 3].map(() =>
      http.request(`${one.url}/api/v1/ingest`, { method: 'POST', headers }).on('error', () => {}),
    );
    for (const request of stalled) request.write('{');
    const next = () => one.request('/api/v1/ingest', { method: 'POST', json: {} });
    await expect.poll(async () => (await one.request('/metrics')).text()).toContain('runvigil_batches_in_progress 3');
    expect(await next().then(({ status, headers }) => [status, headers.get('retry-after')])).toEqual([429, '2']);
    expect((await one.request('/api/v1/sessions')).status).toBe(200);
    for (const request of stalled) request.destroy();
    await expect.poll(async () => (await next()).status).toBe(400);
  });

  test('when Postgres crashes under load they are alive but not ready, and heal by themselves with nothing lost', async () => {
    onTestFinished(stopBoth);
    const member = await join(one, 'member');
    const agents = [one, other].map((server) => server.host()('pipe'));
    const write = (messages) => {
      for (const [index, agent] of agents.entries()) agent.write(inSession(`load-${index}`, messages()));
    };
    write(() => [init(), ...answers(3000)]);
    await expect.poll(() => inputOf(one, 'load-0'), { interval: 10 }).toBeGreaterThan(0);
    database.crash();
    write(() => answers(500));
    const statusOf = async (route) => (await one.request(route)).status;
    expect([
      await statusOf('/api/health/live'),
      await statusOf('/api/health'),
      await statusOf('/api/v1/sessions'),
    ]).toEqual([200, 503, 503]);
    expect((await member.request('/')).status).toBe(503);
    database.start();
    await expect
      .poll(async () => [await inputOf(other, 'load-0'), await inputOf(one, 'load-1')], { timeout: 60_000 })
      .toEqual([35_000, 35_000]);
    await Promise.all(agents.map((agent) => agent.finish()));
    await expectLive(one, other);
    expect(one.process.stderr()).not.toContain(/=([^;]{16,})/.exec(member.headers.cookie)[1]);
    expect(logOf(one)).toContainEqual(
      expect.objectContaining({ level: 'error', error: expect.objectContaining({ code: expect.any(String) }) }),
    );
  });

  test('when one is killed in the middle of a run, the other takes the rest, and nothing is lost or counted twice', async () => {
    const HOME = scratch();
    const agent = one.host({ HOME })('pipe');
    agent.write(inSession('moved', [init(), ...answers(4000)]));
    await expect.poll(() => inputOf(other, 'moved'), { interval: 10 }).toBeGreaterThan(0);
    await one.process.kill();
    await agent.finish(inSession('moved', [...answers(10), result()]));
    expect((await hostWith({ HOME, RUNVIGIL_URL: other.url, RUNVIGIL_TOKEN: one.token })('flush').exited).code).toBe(0);
    expect(await other.api('/sessions/moved')).toMatchObject({ status: 'succeeded', tokens: { input: 40_100 } });
  });

  test('after a newer release has migrated, an old server stops, and none starts', async () => {
    await query(`insert into runvigil_migrations (hash, created_at) values ('later', 99999999999999)`);
    onTestFinished(async () => {
      await stopBoth();
      await query(`delete from runvigil_migrations where hash = 'later'`);
    });
    expect(await other.process.exited).toMatchObject({ code: 1, stderr: expect.stringContaining('newer Runvigil') });
    expect(await runvigil(['serve', '--port', '0'], env).exited).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('newer Runvigil'),
    });
  });
});
