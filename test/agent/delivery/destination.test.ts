import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { saveLogin } from '@/agent/host/connection';
import { init, result } from '../../support/messages';
import { hostWith } from '../../support/processes';
import { startReceiver } from '../../support/receiver';
import { scratch } from '../../support/scope';

/** Starts a receiver that refuses the token, so that a run spools at once, until `accept` is called. */
async function startRefusing() {
  let isRefusing = true;
  const receiver = await startReceiver((response) => isRefusing && response.writeHead(401).end('{}'));
  const accept = () => {
    isRefusing = false;
  };
  return { ...receiver, accept };
}

const writeLocalServer = (home, url, token) =>
  fs.writeFileSync(
    path.join(home, 'local-server.json'),
    JSON.stringify({ version: 1, url, token, operatorKey: 'key' }),
  );

test('what was spooled for one server goes to no other, unless flush is told so', async () => {
  const [first, second, RUNVIGIL_HOME] = [await startRefusing(), await startReceiver(), scratch()];
  const [toFirst, toSecond] = [first, second].map((server) =>
    server.host({ RUNVIGIL_HOME, RUNVIGIL_TOKEN: `for-${server.url}` }),
  );
  await toFirst('pipe').finish([init(), result()]);
  await toSecond('pipe').finish([init()]);
  expect(await toSecond('flush').exited).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`still holds events for ${first.url}`),
  });
  expect(second.events()).toHaveLength(1);
  expect(second.batches.at(-1).host.backlogBytes).toBe(0);

  await toFirst('pipe').finish([init()]);
  const kept = fs.readdirSync(path.join(RUNVIGIL_HOME, 'spool'));
  const copy = scratch();
  fs.cpSync(RUNVIGIL_HOME, copy, { recursive: true });
  expect(kept).not.toEqual([]);
  first.accept();
  expect((await toFirst('flush').exited).code).toBe(0);
  expect(first.events()).toHaveLength(3);
  expect((await second.host({ RUNVIGIL_HOME: copy })('flush', '--any-server').exited).code).toBe(0);
  expect(second.events()).toHaveLength(4);
});

test('this machine’s server gets its spool on a new port, and a new server there does not', async () => {
  const [before, after, RUNVIGIL_HOME] = [await startRefusing(), await startReceiver(), scratch()];
  const host = hostWith({ RUNVIGIL_HOME });
  writeLocalServer(RUNVIGIL_HOME, before.url, 'token');
  await host('pipe').finish([init(), result()]);
  writeLocalServer(RUNVIGIL_HOME, after.url, 'the token of another database');
  expect((await host('flush').exited).code).toBe(1);
  writeLocalServer(RUNVIGIL_HOME, after.url, 'token');
  expect((await host('flush').exited).code).toBe(0);
  expect(after.events()).toHaveLength(2);
});

test('a run stays with its server when someone logs in to another meanwhile', async () => {
  const [first, second, RUNVIGIL_HOME] = [await startReceiver(), await startReceiver(), scratch()];
  await saveLogin(RUNVIGIL_HOME, { url: first.url, token: 'token' });
  const pipe = hostWith({ RUNVIGIL_HOME })('pipe');
  pipe.write([init()]);
  await expect.poll(first.events).toHaveLength(1);
  await saveLogin(RUNVIGIL_HOME, { url: second.url, token: 'another' });
  await pipe.finish([result()]);
  expect([first.events().length, second.batches.length]).toEqual([2, 0]);
});
