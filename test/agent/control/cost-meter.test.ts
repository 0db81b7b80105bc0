import { expect, test, vi } from 'vitest';
import { CostMeter } from '@/agent/control/cost-meter';
import { sum } from '@/lib/base/collections';
import { init, reply, result, row } from '../../support/messages';
import { recording } from '../../support/recordings';

function metered(messages, { startedAt = 0, now = startedAt, onUnpriced = vi.fn() } = {}) {
  const meter = new CostMeter(startedAt, onUnpriced);
  for (const message of messages) meter.read(message, now);
  return meter.usd;
}

const dollar = (fields) => reply({ used: { input: 250_000, output: 0 }, ...fields });
const withoutShares = (messages) => messages.map(({ model_usage_since_last_result: _share, ...message }) => message);
const lastTotalOf = (stream) => stream.findLast(({ type }) => type === 'result').total_cost_usd;

test.each(['tools', 'multiturn', 'subagent', 'compact-auto', 'resume'])(
  'the runs of the recording %s add up to the shares that the CLI reports, and to the same without them',
  (name) => {
    const messages = recording(`2.1.358/${name}`).streams.flat();
    const shares = messages.flatMap((message) => Object.values(message.model_usage_since_last_result ?? {}));
    const usd = sum(shares.map(({ costUSD }) => costUSD));
    expect(metered(messages)).toBeCloseTo(usd, 6);
    expect(metered(withoutShares(messages))).toBeCloseTo(usd, 6);
  },
);

test('a resumed run does not count what earlier commands spent', () => {
  const [first, second] = recording('2.1.358/resume').streams;
  expect(metered(withoutShares(second))).toBeCloseTo(lastTotalOf(second) - lastTotalOf(first), 6);
});

test('a turn counts before its result, and each response once', () => {
  expect(metered([init(), dollar({ id: 'a' }), dollar({ id: 'a' }), dollar({ id: 'b' })])).toBe(2);
});

test('a transcript counts from when the command started', () => {
  const rows = ['2026-01-01', '2026-01-03'].map((day) => row(dollar({ timestamp: `${day}T00:00:00Z` })));
  expect(metered(rows, { startedAt: Date.parse('2026-01-02') })).toBe(1);
});

test('a model with no price is named, and counts at its result', () => {
  const onUnpriced = vi.fn();
  expect(metered([dollar({ model: 'mystery' }), result({ total_cost_usd: 7 })], { onUnpriced })).toBe(7);
  expect(onUnpriced).toHaveBeenCalledWith('mystery');
});

test('a transcript that is read after its run’s result adds only what came later', () => {
  const [reported, later] = ['2026-01-01', '2026-01-03'].map((day) => row(dollar({ timestamp: `${day}T00:00:00Z` })));
  expect(metered([result({ total_cost_usd: 1 }), reported, later], { now: Date.parse('2026-01-02') })).toBe(2);
});

test('a fork’s copy of a response does not count again', () => {
  const original = row(dollar());
  expect(metered([original, { ...original, sessionId: 'fork' }])).toBe(1);
});

test('responses that a gateway gives one id each count', () => {
  const responses = [1, 2, 3].map((dollars) => reply({ id: 'relay', used: { input: dollars * 25_000, output: 0 } }));
  expect(metered(responses)).toBeCloseTo(0.6, 6);
});
