import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rebuild } from '@/lib/events/extend';
import { rebuildEnd } from '@/lib/events/rebuild-end';
import { advance, EMPTY_TIMELINE } from '@/lib/events/timeline-end';
import { atOnce } from '../../support/decisions';

const SOURCES = [
  { sourceId: 'run', via: 'process', origin: 'stream' },
  { sourceId: 'resume', via: 'process', origin: 'stream' },
  { sourceId: 'main', via: 'transcript', origin: 'transcript' },
  { sourceId: 'subagent', via: 'transcript', origin: 'transcript' },
  { sourceId: 'hook', via: 'observer', origin: 'observer' },
];

/** Each thing that happens is shown by one source, or by a stream and a transcript, and each copy may be late. */
const happenings = fc.array(
  fc.record({
    shownBy: fc.constantFrom([0], [0], [1], [2], [3], [4], [0, 2], [0, 3], [1, 2]),
    skew: fc.integer({ min: -25, max: 0 }),
    lateness: fc.array(fc.nat(5), { minLength: 2, maxLength: 2 }),
  }),
  { minLength: 8, maxLength: 30 },
);

test('rebuilding the end of a timeline gives the same order as rebuilding all of it, or declines', () => {
  let rebuilt = 0;
  fc.assert(
    fc.property(happenings, fc.nat(), (all, cutAt) => {
      const copies = all.flatMap(({ shownBy, skew, lateness }, position) =>
        shownBy.map((source, copy) => {
          const { origin, ...place } = SOURCES[source];
          const event = {
            key: `e${position}`,
            origin,
            at: 100 + 10 * position + skew,
            clock: 'cli',
            seenAt: 1,
            meta: { kind: 'progress' },
          };
          return {
            event: { ...event, positions: [{ ...place, position }] },
            isLate: lateness[copy] === 0 && position > all.length / 3,
          };
        }),
      );
      const [early, late] = [false, true].map((isLate) =>
        copies.filter((copy) => copy.isLate === isLate).map(({ event }) => event),
      );
      const { toFold: stored, timelineEnd: end } = atOnce(rebuild(EMPTY_TIMELINE, [], early));
      const before = stored.slice(0, cutAt % (stored.length + 1));
      const checkpoint = before.reduce((soFar, event) => advance(soFar, event, event.positions), EMPTY_TIMELINE);
      const known = stored.filter(({ key }) => late.some((event) => event.key === key));
      const partial = atOnce(rebuildEnd({ checkpoint, end, later: stored.slice(before.length) }, known, late));
      if (!partial) return;
      if (late.length > 0 && before.length > 0) rebuilt++;
      const whole = atOnce(rebuild(EMPTY_TIMELINE, stored, late));
      const keysOf = (events) => events.map(({ key }) => key).join();
      expect(keysOf([...before, ...partial.toFold])).toBe(keysOf(whole.toFold));
    }),
    { seed: 18, numRuns: 3000 },
  );
  expect(rebuilt).toBeGreaterThan(300);
});
