import { expect, test, vi } from 'vitest';
import { Availability, STORE_FAILURE_LASTS_MS } from '@/lib/pipeline/availability';
import { SECOND, T0 } from '../../support/feed';

const errorWith = (code) => Object.assign(new Error('failed'), { code });

function setUp() {
  const clock = { now: T0 };
  const ping = vi.fn(async () => {});
  return { clock, ping, availability: new Availability(ping, () => clock.now) };
}

test('after a freeze the silence of agents is excused, even for work that resumes before the next check', async () => {
  const { clock, availability } = setUp();
  clock.now += 30 * SECOND;
  await availability.check();
  expect(availability.listeningSince).toBe(T0);

  clock.now += 320 * SECOND;
  const resumedAt = clock.now;
  expect(availability.listeningSince).toBe(resumedAt);
  await availability.check();
  clock.now += SECOND;
  expect(availability.listeningSince).toBe(resumedAt);
});

test('a failed check ends the requests that wait, and refuses new ones until a check succeeds', async () => {
  const { ping, availability } = setUp();
  const outage = { code: 'unavailable', message: 'The database is not available: it does not answer in time.' };
  const waiting = availability.guard(() => new Promise(() => {})).catch((error) => error);
  ping.mockRejectedValueOnce(errorWith('QUERY_TIMEOUT'));
  await expect(availability.check()).rejects.toMatchObject(outage);
  expect(await waiting).toMatchObject(outage);
  await expect(availability.guard(async () => 'answer')).rejects.toMatchObject(outage);
  await availability.check();
  expect(await availability.guard(async () => 'answer')).toBe('answer');
});

test('a full disk is remembered for a while, and the silence of agents during it is excused', async () => {
  const { clock, availability } = setUp();
  clock.now += SECOND;
  availability.noteStoreFailure(errorWith('53100'));
  clock.now += STORE_FAILURE_LASTS_MS - 1;
  expect(availability.storeFailure).toMatchObject({ isTotal: true, reason: expect.stringContaining('disk is full') });
  clock.now += 1;
  expect(availability.storeFailure).toBeUndefined();
  expect(availability.listeningSince).toBeGreaterThan(T0);
});

test('a lost connection is not remembered as a failure to store', () => {
  const { availability } = setUp();
  availability.noteStoreFailure(errorWith('ECONNRESET'));
  expect(availability.storeFailure).toBeUndefined();
});
