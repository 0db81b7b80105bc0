import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findConnection } from '@/agent/host/connection';
import { identifyHost } from '@/agent/host/identity';
import { readLocalServer } from '@/agent/host/local-servers';
import { startReceiver } from '../support/receiver';
import { ndjson } from '../support/recordings';
import { restOfJob, sampleIn, sampleJson, samplePath, sampleText } from '../support/released';
import { scratch } from '../support/scope';

/** A new home that holds only these of the released files. */
function homeWith(...names) {
  const home = scratch();
  for (const name of names) fs.cpSync(samplePath(`home/${name}`), path.join(home, name), { recursive: true });
  return home;
}

test('the released host file keeps the host’s id and its key for hashes', () => {
  const { id, hashKey } = sampleJson('home/host.json');
  expect(identifyHost(homeWith('host.json'), {})).toMatchObject({ host: { id }, hashKey });
});

test.each(['login.json', 'local-server.json'])('the released %s gives the server’s address and token', (name) => {
  const { url, token } = sampleJson(`home/${name}`);
  expect(findConnection(homeWith(name), {})).toEqual({ url, token });
});

test('the released local-server.json gives the operator’s key and the data folder', () => {
  const { operatorKey, dataDir } = sampleJson('home/local-server.json');
  expect(readLocalServer(homeWith('local-server.json'))).toMatchObject({ operatorKey, dataDir });
});

test('flush delivers the released spool as it is', async () => {
  const [receiver, RUNVIGIL_HOME] = [await startReceiver(), homeWith('spool')];
  expect((await receiver.host({ RUNVIGIL_HOME })('flush').exited).code).toBe(0);
  expect(receiver.batches.flatMap(({ parts }) => parts)).toEqual(sampleIn('spool').parts);
  expect(fs.readdirSync(path.join(RUNVIGIL_HOME, 'spool'))).toEqual([]);
});

test('watch goes on from a released offset, as the same source, and sends nothing twice', async () => {
  const receiver = await startReceiver();
  const log = path.join(scratch(), 'job.log');
  fs.writeFileSync(log, sampleText('job.log') + ndjson(restOfJob()));
  receiver.host({ RUNVIGIL_HOME: homeWith('offsets') })('watch', log);
  await expect.poll(receiver.events).toMatchObject([
    { key: 'live-6', position: 5 },
    { key: 'live-7', position: 6 },
  ]);
  expect(receiver.batches.flatMap(({ parts }) => parts)[0].source.id).toBe(sampleIn('offsets').sourceId);
});
