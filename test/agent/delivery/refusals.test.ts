import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { call, init, inSession, reply, result, toolResult } from '../../support/messages';
import { startReceiver } from '../../support/receiver';
import { ndjson } from '../../support/recordings';
import { scratch } from '../../support/scope';

function writeLog(folder, id, messages = [init(), reply(), result()]) {
  const file = path.join(folder, `${id}.jsonl`);
  fs.writeFileSync(file, ndjson(inSession(id, messages)));
  return file;
}

test('watch gets past a refused file and says so, and flush delivers it once the server takes it', async () => {
  let isRefusing = true;
  const receiver = await startReceiver(
    (response, _batch, text) => isRefusing && text.includes('"sessionId":"bad"') && response.writeHead(400).end(),
  );
  const [host, folder] = [receiver.host(), scratch()];
  const received = (id) => receiver.events().filter(({ sessionId }) => sessionId === id).length;
  writeLog(folder, 'bad');
  const watch = host('watch', folder);
  await expect.poll(watch.stderr).toMatch(/refused a batch \(HTTP 400\)\. Its events are kept in /);
  writeLog(folder, 'good');
  await expect.poll(() => received('good')).toBe(3);
  await watch.kill();

  expect(await host('flush').exited).toMatchObject({ code: 1, stderr: expect.stringContaining('refuses 3 events') });
  isRefusing = false;
  expect([(await host('flush').exited).code, received('bad')]).toEqual([0, 3]);
});

test('import says that it dropped content, and fails', async () => {
  const receiver = await startReceiver((response, _batch, text) => text.length > 8000 && response.writeHead(413).end());
  const file = writeLog(scratch(), 's1', [call('t1', 'Read'), toolResult('t1', 'text '.repeat(6000))]);
  expect(await receiver.host()('import', file).exited).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The content of 1 event was dropped.'),
  });
});
