import { sql } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/postgres-js';
import { beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { findPostgres, startPostgres } from '@/scripts/postgres.js';
import { init, inSession, reply, result } from '../support/messages';
import { join } from '../support/people';
import { refuseEvents } from '../support/poison';
import { startServer } from '../support/processes';
import { startEndpoint } from '../support/receiver';
import { found, later } from '../support/scope';

describe.skipIf(!found.postgresUrl)('a server that meets a fault', () => {
  let postgres;
  let db;
  let env;
  let server;
  beforeAll(async () => {
    postgres = await startPostgres(findPostgres(), { fsync: false });
    later(postgres.stop);
    db = drizzle({ connection: { url: postgres.url, onnotice: false } });
    later(() => db.$client.end());
    env = { DATABASE_URL: postgres.url, RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS: '1', RUNVIGIL_DATABASE_TIMEOUT_SECONDS: '2' };
  });
  beforeEach(async () => {
    if (!server?.process.isRunning()) server = await startServer({ env });
  });

  const answerTo = async (route, init) => {
    const response = await server.request(route, init);
    return [response.status, await response.text()];
  };
  const health = () => answerTo('/api/health', { token: null });
  const metrics = async () => (await answerTo('/metrics'))[1];

  test('when it freezes with the alert lock, another server takes over', async () => {
    const frozen = server;
    onTestFinished(frozen.process.kill);
    const { url, requests } = await startEndpoint();
    await frozen.api('/channels', {
      method: 'POST',
      json: { name: 'Hook', type: 'webhook', url, groupWaitSeconds: 0 },
    });
    const holders = () => db.execute(sql`select from pg_locks where locktype = 'advisory' and granted`);
    // The review reads the alerts just after it takes its lock, so this holds it there.
    await db.transaction(async (tx) => {
      await tx.execute(sql`lock table alerts`);
      await expect.poll(() => db.execute(sql`select from pg_locks where not granted`)).not.toHaveLength(0);
      frozen.process.child.kill('SIGSTOP');
    });
    expect(await holders()).toHaveLength(1);

    server = await startServer({ env });
    await server
      .host()('pipe')
      .finish(inSession('failing', [init(), result({ is_error: true })]));
    await expect.poll(() => requests.map(({ body }) => body.data.sessionIds)).toEqual([['failing']]);
  });

  test('while Postgres is frozen, the API, the health route and pages answer 503 with the cause, and then recover', async () => {
    const member = await join(server, 'member');
    const page = async () => {
      const response = await member.request('/');
      return [response.status, await response.text()];
    };
    const all = () => Promise.all([answerTo('/api/v1/sessions'), health(), page()]);
    onTestFinished(postgres.resume);
    postgres.freeze();
    expect(await all()).toEqual(Array(3).fill([503, expect.stringContaining('it does not answer in time')]));
    expect((await answerTo('/api/health/live'))[0]).toBe(200);
    postgres.resume();
    await expect.poll(async () => (await all()).map(([status]) => status)).toEqual([200, 200, 200]);
  });

  test('when the disk is full, the health route and the metrics say so, and the agent loses nothing', async () => {
    onTestFinished(server.process.kill);
    const makeRoom = await refuseEvents(db, { code: '53100' });
    server
      .host()('pipe')
      .write(inSession('waiting', [init(), reply(), result()]));
    await expect.poll(health).toEqual([503, expect.stringContaining('its disk is full')]);
    expect(await metrics()).toContain('runvigil_problems{severity="critical"} 1');
    expect((await answerTo('/api/health/database'))[0]).toBe(200);
    await makeRoom();
    await server.becomes('waiting', 'succeeded');
  });

  test('an agent gets past a batch that fails in SQL, which an admin then sees and tries again', async () => {
    const heal = await refuseEvents(db, { where: `new.session_id = 'bad'` });
    const logs = ['bad', 'good'].flatMap((id) => inSession(id, [init(), reply(), result()]));
    expect((await server.host()('pipe').finish(logs)).stderr).toBe(
      'runvigil: The server set some events aside: refused by a test (P0001)\n',
    );
    await server.becomes('good', 'succeeded');
    const [status, text] = await health();
    expect([status, JSON.parse(text).problems]).toEqual([
      200,
      [{ kind: 'set_aside', severity: 'warning', message: expect.any(String) }],
    ]);
    expect(await metrics()).toContain('runvigil_set_aside_sessions 1');

    const retry = () => server.api('/set-aside/bad/retry', { method: 'POST' });
    expect(await retry()).toEqual({ succeeded: false, reason: 'refused by a test (P0001)' });
    await heal();
    expect([await retry(), (await retry()).error.code]).toEqual([{ succeeded: true, reason: null }, 'not_found']);
    expect(await server.api('/sessions/bad')).toMatchObject({ status: 'succeeded', tokens: { input: 10 } });
    expect((await server.api('/audit')).items[0]).toMatchObject({ action: 'set_aside.retry', subject: 'bad' });
  });

  test('every loop has run and is recorded', async () => {
    await expect
      .poll(async () => (await server.api('/loops')).items.filter(({ succeededAt }) => !succeededAt))
      .toEqual([]);
    expect(await metrics()).toContain('runvigil_loop_late{loop="alerts"} 0');
  });
});
