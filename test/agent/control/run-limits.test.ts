import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { RunLimits } from '@/agent/control/run-limits';
import { MINUTE } from '@/lib/base/time';
import { recording } from '../../support/recordings';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const { stream, transcripts } = recording('2.1.358/wakeup-killed');
const toolResultOf = (message) => message.tool_use_result ?? message.toolUseResult;
const scheduling = stream.find((message) => toolResultOf(message)?.scheduledFor);
const wakesAt = toolResultOf(scheduling).scheduledFor;
const cancelling = { ...scheduling, tool_use_result: { scheduledFor: 0, stopped: true } };

/** Returns the minutes until the run is stopped, if its messages come 30 minutes before its wake-up. */
function minutesUntilStopped(messages, options = {}) {
  const startedAt = wakesAt - 30 * MINUTE;
  vi.setSystemTime(startedAt);
  const limits = new RunLimits({ maxSilence: MINUTE, ...options }, false, vi.fn());
  for (const message of messages) limits.read(message);
  vi.advanceTimersToNextTimer();
  return (Date.now() - startedAt) / MINUTE;
}

test.each([
  ['a stream', stream],
  ['a transcript', transcripts[0]],
])('--max-silence counts from the wake-up that %s is waiting for', (_source, messages) => {
  expect(minutesUntilStopped(messages)).toBe(31);
});

test.each([
  ['the turn that scheduled it has not ended', stream.slice(0, stream.indexOf(scheduling) + 1)],
  ['another turn has begun', [...stream, { type: 'system', subtype: 'init' }]],
  ['it was cancelled', [...stream, cancelling]],
])('a wake-up does not delay --max-silence if %s', (_when, messages) => {
  expect(minutesUntilStopped(messages)).toBe(1);
});

test('a wake-up does not delay --max-duration', () => {
  expect(minutesUntilStopped(stream, { maxDuration: 5 * MINUTE })).toBe(5);
});
