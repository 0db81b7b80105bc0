// The product's main job from end to end, on each supported Node and through PgBouncer.
import path from 'node:path';
import { expect, test } from 'vitest';
import { newPostgresUrl, newSchemaUrl } from '../support/databases';
import { CLI } from '../support/paths';
import { hasPgBouncer, throughPgBouncer } from '../support/pgbouncer';
import { ADMIN_TOKEN, connectTo, start } from '../support/processes';
import { startEndpoint } from '../support/receiver';
import { fixturePath, halves, ndjson, recording, replay } from '../support/recordings';
import { scratch } from '../support/scope';

const OTHER_NODES = process.env.RUNVIGIL_TEST_NODES?.split(path.delimiter) ?? [];

async function doMainJob(node, variables = {}) {
  const env = { HOME: scratch(), ...variables };
  const runvigil = (args, more) => start(node, [CLI, ...args], { ...env, ...more });
  const server = await connectTo(
    runvigil(['serve', '--port', '0'], { RUNVIGIL_ADMIN_TOKEN: ADMIN_TOKEN, RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS: '1' }),
  );
  const { url, requests } = await startEndpoint();
  await server.api('/channels', { method: 'POST', json: { name: 'Ops', type: 'webhook', url, groupWaitSeconds: 0 } });

  const [live, old] = [replay('2.1.358/tools'), recording('2.1.358/tools')];
  const [beginning, rest] = halves(live.stream);
  const run = runvigil(['run', '--', 'cat']);
  run.write(beginning);
  await server.becomes(live.id, 'running');
  expect(await run.finish(rest)).toMatchObject({ code: 0, stdout: ndjson(live.stream), stderr: '' });
  expect((await server.becomes(live.id, 'succeeded')).costUsd).toBe(live.billed.costUsd);

  expect((await runvigil(['import', fixturePath('2.1.358/tools')]).exited).code).toBe(0);
  expect((await server.becomes(old.id, 'succeeded')).costUsd).toBe(old.billed.costUsd);
  const { total } = await server.api('/costs?groupBy=project&from=2020-01-01&to=2040-01-01');
  expect(total.costUsd).toBeCloseTo(live.billed.costUsd + old.billed.costUsd, 9);

  const killed = replay('2.1.358/tools');
  await runvigil(['run', '--', 'sh', '-c', 'cat; kill -9 $$']).finish(halves(killed.stream)[0]);
  await expect
    .poll(() => requests[0]?.body)
    .toMatchObject({ type: 'alert.firing', data: { kind: 'lost', sessionIds: [killed.id] } });

  expect((await server.request(`/sessions/${live.id}`)).status).toBe(200);
  expect((await runvigil(['backup', 'backup']).exited).stdout).toContain('Wrote 3 sessions');
  server.process.child.kill('SIGTERM');
  const { code, stderr } = await server.process.exited;
  expect({ code, complaints: stderr.split('\n').filter((line) => line && !line.includes('"level":"info"')) }).toEqual({
    code: 0,
    complaints: [],
  });
}

test.skipIf(!hasPgBouncer)('a run, an import, their cost and an alert, through PgBouncer in a schema', async () => {
  await doMainJob(process.execPath, {
    DATABASE_URL: await throughPgBouncer(await newSchemaUrl(await newPostgresUrl())),
  });
});

test.each(OTHER_NODES.length > 0 ? OTHER_NODES : [process.execPath])(
  'a run, an import, their cost and an alert, on the embedded database with %s',
  (node) => doMainJob(node),
);
