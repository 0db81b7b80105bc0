import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Backlog } from '@/agent/delivery/backlog';
import { drain } from '@/agent/delivery/drain';
import { Spool } from '@/agent/delivery/spool';
import { eventsOf, fileOf, sourceOf } from '../../support/feed';
import { call, init, result, toolResult } from '../../support/messages';
import { scratch } from '../../support/scope';

const bulkyPart = (id) => ({
  source: sourceOf(),
  events: eventsOf([call(id, 'Read'), toolResult(id, 'text '.repeat(6000))]),
});

function captureWarnings() {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  return () => write.mock.calls.join('');
}

test('at its cap the spool sheds the oldest content, says so, and keeps every event', async () => {
  const warnings = captureWarnings();
  const spool = new Spool(scratch(), 200_000);
  for (let index = 0; index < 20; index++) await spool.write(bulkyPart(`t${index}`));
  const events = spool
    .list()
    .flatMap(({ name }) => spool.read(name))
    .flatMap((part) => part.events);
  expect(spool.list().reduce((bytes, { name }) => bytes + spool.sizeOf(name), 0)).toBeLessThanOrEqual(200_000);
  expect(events).toHaveLength(40);
  expect(warnings()).toMatch(/^runvigil: .* is full, so waiting events lose their content.*\n$/);
  expect(events[0]).toMatchObject({ withheld: 'spool', meta: { usage: { tokens: { input: 10 } } } });
  expect(events.at(-1).content).toBeDefined();
});

test('with no room anywhere, outcomes are the last to go and the loss is counted and reported', async () => {
  const warnings = captureWarnings();
  const backlog = new Backlog(new Spool(scratch(), 1));
  const steps = eventsOf(Array.from({ length: 500 }, (_, index) => call(`t${index}`, 'Read')));
  for (let index = 0; index < 100; index++) await backlog.add({ source: sourceOf({ ended: false }), events: steps });
  await backlog.add({ source: sourceOf(), events: [...steps, ...eventsOf([result()])] });
  const sent = [];
  await backlog.deliver(async (parts) => sent.push(...parts));
  expect(sent.at(-1).events.map(({ meta }) => meta.kind)).toEqual(['result']);
  expect(sent.at(-1).source.droppedEvents + sent.flatMap((part) => part.events).length).toBe(101 * 500 + 1);
  expect(warnings()).toContain('some are dropped');
});

test('a failed delivery removes nothing from the spool', async () => {
  const spool = new Spool(scratch(), 2 ** 20);
  await spool.write(bulkyPart('t1'));
  await expect(drain(spool, spool.list(), () => Promise.reject(new Error('down')))).rejects.toThrow('down');
  expect(spool.list()).toHaveLength(1);
});

test('a damaged spool file is kept aside, and holds up no other', async () => {
  const spool = new Spool(scratch(), 2 ** 20);
  const damaged = await spool.write(bulkyPart('t1'));
  await spool.write(fileOf([init()]));
  fs.truncateSync(path.join(spool.folder, damaged), 100);
  const sent = [];
  await drain(spool, spool.list(), async (parts) => sent.push(...parts));
  expect(sent).toHaveLength(1);
  expect(fs.readdirSync(spool.folder)).toEqual([`${damaged}.unreadable`]);
});

test('what another agent is just delivering is no backlog, and what it left long ago is', async () => {
  const spool = new Spool(scratch(), 2 ** 20);
  const leave = (at) => fs.writeFileSync(path.join(spool.folder, `${String(at).padStart(15, '0')}-1-0.json`), '{}');
  fs.mkdirSync(spool.folder);
  leave(Date.now() + 60_000);
  leave(1000);
  expect([await spool.measure(), spool.waitingBytes]).toEqual([8192, 4096]);
});
