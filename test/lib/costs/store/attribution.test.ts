import { expect, test } from 'vitest';
import { priceListOf } from '@/lib/costs/prices/price-list';
import { resettle } from '@/lib/costs/store/resettle';
import { writeSpend } from '@/lib/costs/store/write-spend';
import { loadSettings } from '@/lib/settings/store';
import { costReport } from '@/lib/views/costs/report';
import { onOneDatabase } from '../../../support/databases';
import { deliver, fileOf, sourceOf } from '../../../support/feed';
import { init, prompt, reply, result, row } from '../../../support/messages';
import { hostNamed } from '../../../support/timeline';

const [NOVEMBER, DECEMBER] = ['2026-11-10T10:00:00Z', '2026-12-10T10:00:00Z'];

// At $5 for a million input tokens, these cost $1 and $2.
const USED = { [NOVEMBER]: { input: 200_000, output: 0 }, [DECEMBER]: { input: 400_000, output: 0 } };
const turnAt = (timestamp) => [
  prompt('Go on', { timestamp }),
  reply({ timestamp, model: 'claude-opus-4-5', used: USED[timestamp], stop: 'end_turn' }),
];

const WORK = {
  run: (timestamp) => [init({ timestamp }), ...turnAt(timestamp), result({ timestamp })],
  terminal: (timestamp) => turnAt(timestamp).map((message) => row(message)),
};

onOneDatabase((context) => {
  const send = (user, messages) =>
    deliver(
      context.db,
      [{ ...fileOf(messages), source: sourceOf({ user, labels: { team: user } }) }],
      undefined,
      undefined,
      hostNamed(user),
    );

  async function spendBy(thenBy) {
    const { groups } = await costReport(context.db, { timeZone: 'UTC', groupBy: 'month', thenBy });
    return groups.flatMap((month) => month.groups.map(({ key, costUsd }) => `${month.key} ${key} $${costUsd}`));
  }

  async function expectEachToKeepTheirOwn() {
    for (const grouping of ['user', 'label:team', 'host'])
      expect(await spendBy(grouping)).toEqual(['2026-11 ada $1', '2026-12 bob $2']);
  }

  test.each([
    ['run', 'run'],
    ['run', 'terminal'],
    ['terminal', 'run'],
    ['terminal', 'terminal'],
  ])('last month’s spend stays with its user, label and host when a %s is resumed in a %s', async (first, second) => {
    const earlier = WORK[first](NOVEMBER);
    await send('ada', earlier);
    // Whoever resumes in a terminal has a copy of the transcript, and sends all of it again.
    const copied = first === 'terminal' && second === 'terminal' ? earlier : [];
    await send('bob', [...copied, ...WORK[second](DECEMBER)]);
    await expectEachToKeepTheirOwn();

    const prices = priceListOf(await loadSettings(context.db));
    await writeSpend(context.db, [await resettle(context.db, ['s1'], prices)], prices.version);
    await expectEachToKeepTheirOwn();
  });

  test.each(['run', 'terminal'])(
    'a %s that arrives after the run that resumed it keeps its own spend',
    async (first) => {
      await send('bob', WORK.run(DECEMBER));
      await send('ada', WORK[first](NOVEMBER));
      await expectEachToKeepTheirOwn();
    },
  );
});
