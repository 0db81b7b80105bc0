import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Bus } from '@/lib/live/bus';
import { QUEUED_EVENTS } from '@/lib/live/events';
import { PING_MS } from '@/lib/live/intervals';
import { liveResponse } from '@/lib/live/stream';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function open(isStillAllowed) {
  let deliver;
  const bus = await Bus.open({
    send: async (payload) => deliver(payload),
    listen: async (onMessage) => {
      deliver = onMessage;
    },
  });
  const reader = liveResponse(bus, async () => isStillAllowed).body.getReader();
  return { bus, next: async () => (await reader.read()).value?.toString() };
}

test('changes pile up into one while the reader is slow', async () => {
  const { bus, next } = await open(true);
  await vi.advanceTimersByTimeAsync(QUEUED_EVENTS * PING_MS);
  for (const id of ['a', 'b', 'a']) {
    await bus.publish([id], true);
    await vi.advanceTimersByTimeAsync(500);
  }
  for (let queued = 0; queued < QUEUED_EVENTS; queued++) expect(await next()).toMatch(/^event: ping/);
  await vi.advanceTimersByTimeAsync(500);
  expect(await next()).toBe('event: change\ndata: {"sessionIds":["a","b"]}\n\n');
});

test('too many sessions to name are announced as everything', async () => {
  const { bus, next } = await open(true);
  await next();
  await bus.publish(Array.from({ length: 2000 }, (_, index) => `session-${index}`));
  await vi.advanceTimersByTimeAsync(500);
  expect(await next()).toContain('{"sessionIds":null}');
});

test('a stream ends once its reader is no longer allowed', async () => {
  const { next } = await open(false);
  await next();
  await vi.advanceTimersByTimeAsync(PING_MS);
  expect(await next()).toBeUndefined();
});
