import { beforeEach, describe, expect, test } from 'vitest';
import { ownPricesSchema } from '@/lib/costs/prices/price-list';
import { loadPriceTable, saveOwnPrices } from '@/lib/costs/prices/table';
import { repriceStep } from '@/lib/pipeline/reprice';
import { costReport } from '@/lib/views/costs/report';
import { onBothDatabases } from '../../../support/databases';
import { DAY, deliver, fileOf, T0 } from '../../../support/feed';
import { init, reply, result, total } from '../../../support/messages';
import { Timeline } from '../../../support/timeline';

const million = (model) => reply({ model, used: { input: 1e6, output: 0 } });

onBothDatabases((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });

  async function settled(groupBy = 'project') {
    while ((await repriceStep(context.db, T0)).length > 0);
    const report = await costReport(context.db, { groupBy, timeZone: 'UTC' });
    // By host it is summed from the sessions' own rows, and otherwise from the rollups.
    expect(report.total).toEqual((await costReport(context.db, { groupBy: 'host', timeZone: 'UTC' })).total);
    return report;
  }
  const setPrices = (own) => saveOwnPrices(context.db, ownPricesSchema.parse(own));

  describe('a change of prices', () => {
    test('reprices the list cost from its day on, leaves what the CLI reported, and can be taken back', async () => {
      const modelUsage = { 'claude-opus-5-6': total({ input: 1e6, output: 0, costUSD: 4 }) };
      for (const days of [0, 2]) {
        timeline.now = T0 + days * DAY;
        await timeline.finishedRun([init(), million(), result({ modelUsage })]);
      }
      await setPrices({ prices: [{ model: 'claude-opus-5-6', from: '2026-12-26', rates: [3, 0, 0, 0, 0] }] });
      expect((await settled('day')).groups).toMatchObject([
        { costUsd: 4, listCostUsd: 4 },
        { costUsd: 4, listCostUsd: 3 },
      ]);
      await setPrices({});
      expect((await settled()).total.listCostUsd).toBe(8);
    });

    test('gives a price to an unpriced model, by a row of its own or by an alias', async () => {
      const arn = 'arn:aws:bedrock:eu-west-1:1:application-inference-profile/abc';
      await timeline.finishedRun([init(), million('glm-5'), million(arn)]);
      expect([(await settled()).total, await loadPriceTable(context.db)]).toMatchObject([
        { unpriced: true, listCostUsd: 0 },
        { unpricedModels: [arn, 'glm-5'] },
      ]);
      await setPrices({
        prices: [{ model: 'glm-5', rates: [0.5, 0, 0, 0, 0] }],
        aliases: [{ alias: arn, model: 'us.anthropic.claude-haiku-4-5-v1:0' }],
      });
      expect((await settled()).total).toMatchObject({ unpriced: false, listCostUsd: 1.5, costUsd: 1.5 });
    });

    test('goes in steps, while new events arrive', async () => {
      await deliver(
        context.db,
        Array.from({ length: 250 }, (_, index) => fileOf([{ ...million(), session_id: `s${index}` }])),
      );
      await setPrices({ prices: [{ model: 'claude-opus-5-6', rates: [1, 0, 0, 0, 0] }] });
      await repriceStep(context.db, T0);
      expect((await loadPriceTable(context.db)).pendingSessions).toBe(150);
      await Promise.all([
        repriceStep(context.db, T0),
        repriceStep(context.db, T0),
        timeline.finishedRun([million()], { id: 's249' }),
      ]);
      expect((await settled()).total.listCostUsd).toBe(251);
    });
  });
});
