import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startTimeOf } from '@/agent/control/processes';
import { DeliveryError } from '@/agent/delivery/failure';
import { SessionTracker } from '@/agent/watch/session-tracker';
import { SECOND, T0 } from '../../support/feed';
import { start } from '../../support/processes';
import { scratch } from '../../support/scope';

const AGENT = { privacy: { patterns: [], hashKey: 'key' }, tags: {} };
const ASKING = { status: 'waiting', waitingFor: 'permission prompt' };

/** A folder of the CLI in which the session s1 is followed. `round` returns what one round of `watch` sends. */
function laptop() {
  const folder = scratch();
  const tracker = new SessionTracker(AGENT);
  const sent = [];
  let now = T0;
  fs.mkdirSync(path.join(folder, 'sessions'));
  tracker.follow(path.join(folder, 'projects/api/s1.jsonl'));
  const fileOf = (pid) => path.join(folder, 'sessions', `${pid}.json`);
  return {
    fileOf,
    sent,
    write(fields, pid = process.pid) {
      const body = {
        pid,
        procStart: startTimeOf(pid),
        sessionId: 's1',
        name: 'A secret',
        statusUpdatedAt: now,
        ...fields,
      };
      fs.writeFileSync(fileOf(pid), JSON.stringify(body));
    },
    async round(failure) {
      const events = [];
      now += SECOND;
      tracker.look(now);
      await tracker.deliver(
        async (parts) => (failure ? Promise.reject(failure) : events.push(...parts.flatMap((part) => part.events))),
        now,
      );
      expect(JSON.stringify(events)).not.toContain('secret');
      sent.push(...events);
      return events.map(({ meta }) => [meta.kind, meta.waitsFor].filter(Boolean).join(' for '));
    },
  };
}

test('a prompt is reported once, and so is its end', async () => {
  const { write, round } = laptop();
  write(ASKING);
  expect([await round(), await round()]).toEqual([['wait for permission'], []]);
  write({ status: 'waiting', waitingFor: 'input needed' });
  expect(await round()).toEqual(['wait_end', 'wait for question']);
  write({ status: 'busy' });
  expect([await round(), await round()]).toEqual([['wait_end'], []]);
});

test('a killed process ends its session once, although its file is left behind', async () => {
  const [{ write, round }, cli] = [laptop(), start('sleep', ['120'])];
  write(ASKING, cli.child.pid);
  await round();
  await cli.kill();
  expect([await round(), await round()]).toEqual([['wait_end', 'process_end'], []]);
});

test('a process that moves on to another session ends the first', async () => {
  const { write, round } = laptop();
  write({ status: 'idle' });
  await round();
  write({ ...ASKING, sessionId: 'not-followed' });
  expect(await round()).toEqual(['process_end']);
});

test('each time that a process leaves a session is an event of its own', async () => {
  const { write, round, sent } = laptop();
  for (const sessionId of ['s1', 's2', 's1', 's2']) {
    write({ sessionId, statusUpdatedAt: T0 });
    await round();
  }
  expect(new Set(sent.map(({ key }) => key)).size).toBe(2);
});

test.each([
  ['cli', false],
  ['sdk-ts', true],
])('a prompt of the entry point %s says whether it is unattended', async (entrypoint, isUnattended) => {
  const { write, round, sent } = laptop();
  write({ ...ASKING, entrypoint });
  await round();
  expect(sent).toMatchObject([{ meta: { isUnattended } }]);
});

test.runIf(process.platform === 'linux')(
  'a process that has only reused the id does not keep a session alive',
  async () => {
    const { write, round } = laptop();
    write({ ...ASKING, procStart: '1' });
    expect(await round()).toEqual(['process_end']);
  },
);

test('a file left by a killed process does not end a session that has been resumed', async () => {
  const [{ write, round }, killed] = [laptop(), start('sleep', ['120'])];
  write({ status: 'busy' }, killed.child.pid);
  await killed.kill();
  write({ status: 'busy' });
  expect(await round()).toEqual([]);
});

test.each([
  ['another container', { ...ASKING, procStart: '1', pidDomain: 'linux:0123:pid:[4026532999]' }],
  ['an unknown prompt', { status: 'waiting', waitingFor: 'something new' }],
  ['another format', { ...ASKING, sessionId: { id: 's1' } }],
])('a file of %s says nothing', async (_what, fields) => {
  const { write, round } = laptop();
  write(fields);
  expect(await round()).toEqual([]);
});

test('a half-written file changes nothing, and one that stays unreadable ends only the wait', async () => {
  const { write, round, fileOf } = laptop();
  write(ASKING);
  await round();
  fs.writeFileSync(fileOf(process.pid), '{"pid":');
  expect([await round(), await round(), await round()]).toEqual([[], ['wait_end'], []]);
});

test('what could not be delivered is sent after the outage', async () => {
  const { write, round } = laptop();
  write(ASKING);
  await expect(round(new DeliveryError('outage', 'down'))).rejects.toThrow('down');
  expect(await round()).toEqual(['wait for permission']);
});
