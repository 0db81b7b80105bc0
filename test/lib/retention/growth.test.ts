import { expect, test } from 'vitest';
import { listProblems } from '@/lib/pipeline/problems';
import { outlookOf, recordSize } from '@/lib/retention/growth';
import { loadStorage } from '@/lib/views/storage';
import { onBothDatabases } from '../../support/databases';
import { DAY, HOUR, T0 } from '../../support/feed';

const GB = 1e9;
const sizes = (gigabytes, freeBytes = null) =>
  gigabytes.map((size, day) => ({ day: day * DAY, bytes: size * GB, freeBytes }));

test.each([
  ['nothing is known of the disk', sizes([1, 2, 3]), null, { bytesPerDay: GB, freeBytes: null, isNearlyFull: false }],
  ['the space lasts a week', sizes([1, 2, 3]), 10, { daysLeft: 7, isNearlyFull: false }],
  ['the space lasts less than a week', sizes([1, 2, 3]), 9.5, { daysLeft: 6, isNearlyFull: true }],
  ['the disk has less room than the setting says', sizes([1, 2, 3], 2 * GB), 100, { daysLeft: 2, isNearlyFull: true }],
  ['the size is level, with little room', sizes([50, 50]), 52, { daysLeft: null, isNearlyFull: true }],
  [
    'an import is over a week old',
    sizes([1, 40, 40, 40, 40, 40, 40, 40, 40]),
    50,
    { bytesPerDay: 0, isNearlyFull: false },
  ],
])('the outlook when %s', (_, history, diskGigabytes, expected) => {
  expect(outlookOf(history, { diskGigabytes })).toMatchObject(expected);
});

onBothDatabases((context) => {
  const problems = () =>
    listProblems({ db: context.db, now: () => T0, availability: { listeningSince: T0 }, sender: {} });

  test('each day keeps its last size, and a disk that is nearly full is a problem', async () => {
    for (const at of [T0 - DAY, T0 - HOUR, T0]) await recordSize(context.db, 100 * GB, at);
    expect((await loadStorage(context.db, T0)).days).toMatchObject([
      { day: '2026-12-24T00:00:00.000Z', growth: null },
      { day: '2026-12-25T00:00:00.000Z', growth: expect.any(Number) },
    ]);
    expect(await problems()).toEqual([]);
    await recordSize(context.db, 1024, T0);
    expect(await problems()).toMatchObject([{ kind: 'disk_space', detail: expect.stringContaining('1 kB free') }]);
  });
});
