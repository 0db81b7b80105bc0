import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DeliveryError } from '@/agent/delivery/failure';
import { countEvents } from '@/agent/delivery/parts';
import { Finder } from '@/agent/watch/finder';
import { OffsetStore } from '@/agent/watch/offsets';
import { Watcher } from '@/agent/watch/watcher';
import { reply } from '../../support/messages';
import { scratch } from '../../support/scope';

const AGENT = { privacy: { patterns: [], hashKey: 'key' }, tags: {} };
const BANNER = 'Starting the nightly job\n';

/** A log, its writer, a watcher and the server, with a clock that jumps far enough for a full scan in every round. */
function world(pattern = '') {
  const [folder, state] = [scratch(), scratch()];
  const log = path.join(folder, 'job.log');
  const began = Date.now();
  const self = {
    folder,
    log,
    written: [],
    received: [],
    parts: [],
    outage: undefined,
    rotations: 0,
    unfinished: '',
    rounds: 0,
    backups: [],
  };
  const has = ({ sourceId, position }) =>
    self.parts.some(({ source, events }) => source.id === sourceId && events.at(-1)?.position >= position);
  const send = async (parts, delivered = []) => {
    const missing = delivered.filter((one) => !has(one)).map(({ sourceId }) => sourceId);
    if (missing.length > 0 && !self.outage) return { accepted: 0, rejected: [], atRest: [], missing };
    if (self.outage !== 'before the commit' && missing.length === 0) {
      self.parts.push(...parts);
      self.received.push(...parts.flatMap((part) => part.events).map((event) => event.key));
    }
    if (self.outage) throw new DeliveryError('outage', 'down');
    return { accepted: countEvents(parts), rejected: [], atRest: [] };
  };
  const line = () => {
    const key = `event-${String(self.written.length).padStart(4, '0')}`;
    self.written.push(key);
    return `${JSON.stringify(reply({ uuid: key }))}\n`;
  };
  let watcher;
  let offsets;

  Object.assign(self, {
    line,
    restart() {
      offsets = new OffsetStore(state);
      watcher = new Watcher(AGENT, new Finder([path.join(folder, pattern)], state), offsets, send);
    },
    append(count, leaveUnfinished = false) {
      const text = self.unfinished + Array.from({ length: count }, line).join('');
      const end = leaveUnfinished ? text.length - 40 : text.length;
      fs.appendFileSync(log, text.slice(0, end));
      self.unfinished = text.slice(end);
    },
    rotate(how) {
      self.append(0);
      const rotated = `${log}.${++self.rotations}`;
      if (how === 'rename') fs.renameSync(log, rotated);
      else if (how === 'copy') fs.copyFileSync(log, rotated);
      else fs.writeFileSync(`${rotated}.gz`, gzipSync(fs.readFileSync(log)));
      fs.writeFileSync(log, BANNER);
    },
    backUp() {
      self.backups.push({ parts: [...self.parts], received: [...self.received] });
    },
    restore() {
      Object.assign(self, self.backups.pop() ?? { parts: [], received: [] });
    },
    async round(outage) {
      self.outage = outage;
      self.rounds++;
      await watcher.round(() => began + self.rounds * 310_000).catch((error) => expect(error.message).toBe('down'));
      await offsets.written;
    },
  });
  fs.writeFileSync(log, BANNER);
  self.restart();
  return self;
}

function silenceWarnings() {
  const spy = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => spy.mockRestore());
}

const STEP = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constant('append'), fc.integer({ min: 1, max: 20 }), fc.boolean()) },
  {
    weight: 3,
    arbitrary: fc.tuple(
      fc.constant('round'),
      fc.constantFrom(undefined, undefined, 'before the commit', 'after the commit'),
    ),
  },
  { weight: 2, arbitrary: fc.tuple(fc.constant('rotate'), fc.constantFrom('rename', 'copy', 'compress')) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('restart')) },
);

test('through any appends, rotations, outages, kills and restarts, every line arrives and none is damaged', async () => {
  const property = fc.asyncProperty(fc.array(STEP, { minLength: 5, maxLength: 30 }), async (steps) => {
    const model = world();
    for (const [action, ...args] of steps) await model[action](...args);
    model.append(1);
    await model.round();
    expect([...new Set(model.received)].sort()).toEqual(model.written);
    expect(model.parts.filter(({ source }) => source.skippedLines > 1)).toEqual([]);

    // What has been acknowledged is never sent again. Only a compressed copy, being other bytes, is read twice.
    const isQuiet = steps.every(([, detail]) => detail !== 'after the commit' && detail !== 'compress');
    if (isQuiet) expect(model.received).toHaveLength(model.written.length);
    model.received.length = 0;
    model.restart();
    await model.round();
    expect(model.received).toEqual([]);
  });
  await fc.assert(property, { seed: 11, numRuns: 150 });
});

test('through any of that and restores of older backups, the server ends with every line', async () => {
  silenceWarnings();
  const step = fc.oneof(
    { weight: 3, arbitrary: STEP },
    { weight: 1, arbitrary: fc.constantFrom(['backUp'], ['restore']) },
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
    const model = world();
    for (const [action, ...args] of steps) await model[action](...args);
    model.append(0);
    // The first round notices a restore, and the second sends again.
    await model.round();
    await model.round();
    expect([...new Set(model.received)].sort()).toEqual(model.written);
  });
  await fc.assert(property, { seed: 12, numRuns: 50 });
});

test('after a restore, a log that the backup holds whole is not sent again', async () => {
  silenceWarnings();
  const model = world();
  model.append(2);
  await model.round();
  model.backUp();
  model.rotate('rename');
  model.append(3);
  await model.round();
  model.restore();
  await model.round();
  await model.round();
  expect(model.received).toEqual(model.written);
});

test.each(['in place', 'by deleting it first'])(
  'a file written anew %s is read again, even at the same size',
  async (how) => {
    const model = world();
    for (let turn = 0; turn < 3; turn++) {
      if (how !== 'in place') fs.rmSync(model.log);
      fs.writeFileSync(model.log, BANNER.repeat(300) + model.line());
      fs.utimesSync(model.log, turn, turn);
      await model.round();
    }
    expect(model.received).toEqual(model.written);
  },
);

test.each(['job.log', '*.log'])(
  'watching %s finishes a rotated log, and leaves older rotations and other files alone',
  async (pattern) => {
    const model = world(pattern);
    const stranger = `${JSON.stringify(reply())}\n`;
    for (const name of ['job.log.9', 'notes.txt']) fs.writeFileSync(path.join(model.folder, name), stranger);
    fs.utimesSync(path.join(model.folder, 'job.log.9'), 1, 1);
    model.append(2);
    await model.round();
    model.append(2);
    model.rotate('rename');
    model.append(2);
    await model.round();
    expect(model.received.toSorted()).toEqual(model.written);
  },
);

test('older files are finished first, and one that was already old is history', async () => {
  const model = world();
  const old = path.join(model.folder, 'zz/old');
  fs.mkdirSync(path.dirname(old));
  fs.writeFileSync(old, model.line());
  fs.utimesSync(old, 1000, 1000);
  model.append(1);
  await model.round();
  expect(model.received).toEqual(model.written);
  expect(model.parts.filter(({ events }) => events.length > 0).map(({ source }) => source.history)).toEqual([
    true,
    false,
  ]);
});

test('a quiet file gets heartbeats that say it is up to date', async () => {
  const model = world();
  model.append(1);
  await model.round();
  const { source } = model.parts.at(-1);
  await model.round();
  expect(model.parts.at(-1)).toMatchObject({
    events: [],
    source: { id: source.id, currentAt: source.currentAt + 310_000 },
  });
});

test('a log given by name is finished under any name that begins alike', async () => {
  const model = world('job.log');
  fs.writeFileSync(path.join(model.folder, 'job.other'), `${JSON.stringify(reply())}\n`);
  model.append(2);
  await model.round();
  model.append(2);
  fs.renameSync(model.log, path.join(model.folder, 'job-monday.bak'));
  await model.round();
  expect(model.received).toEqual(model.written);
});
