import { expect, test } from 'vitest';
import { onOneDatabase } from '../../support/databases';
import { HOUR, SECOND } from '../../support/feed';
import { recording, timingOf } from '../../support/recordings';
import { Timeline } from '../../support/timeline';

onOneDatabase((context) => {
  /** Writes each line when it really arrived, and looks at the alerts just before and after it. */
  async function play(name) {
    const { stream, id } = recording(`2.1.358/${name}`);
    const { startedAt, lineArrivalMs, endMs } = timingOf(`2.1.358/${name}`);
    const timeline = new Timeline(context.db, Date.parse(startedAt));
    const run = await timeline.run([], { id });
    for (const [index, message] of stream.entries()) {
      await timeline.at(lineArrivalMs[index]);
      await run.write([message]);
    }
    await timeline.at(endMs);
    await run.end();
    await timeline.at(endMs);
    return { timeline, endMs };
  }

  test.each([
    ['tools', []],
    ['long-bash', []],
    ['stall', []],
    ['retries', []],
    ['subagent-background', []],
    ['hooks', []],
    ['loop', ['looping']],
    ['permission-denied', ['denied']],
    ['sigkill-tool', ['lost']],
    ['auth-401', ['retrying', 'failed']],
    ['rate-limit-oauth', ['quota', 'rate_limited']],
    ['mcp', ['unhealthy', 'unhealthy']],
    ['mcp-pending', ['unhealthy']],
  ])('%s, at its real pace, raises %j, and nothing stays open for good', async (name, kinds) => {
    const { timeline, endMs } = await play(name);
    expect((await timeline.alerts()).map(({ kind }) => kind).reverse()).toEqual(kinds);
    await timeline.at(endMs + 25 * HOUR);
    expect(await timeline.at(endMs + 25 * HOUR + 10 * SECOND)).toEqual([]);
  });

  test('a window that was nearly used and is then hit is one open alert, until its reset', async () => {
    const { timeline, endMs } = await play('rate-limit-oauth');
    expect(await timeline.at(endMs)).toMatchObject([
      {
        kind: 'rate_limited',
        what: 'The 5-hour usage limit was reached; it resets in 59 min, at 2026-12-25 12:46 UTC',
      },
    ]);
    const reset = 1_798_202_816_000 - timeline.start;
    expect(await timeline.kindsAt(reset - SECOND)).toEqual(['rate_limited']);
    expect(await timeline.kindsAt(reset)).toEqual([]);
  });

  test('retries that run out give way to the failure', async () => {
    const { timeline } = await play('retries-exhausted');
    expect((await timeline.alerts({ state: ['firing'] })).map(({ summary }) => summary)).toEqual([
      expect.stringMatching(/^The API is overloaded \(HTTP 529\).* on build-01\)$/),
    ]);
  });
});
