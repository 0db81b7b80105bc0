import { expect, test } from 'vitest';
import { onOneDatabase } from '../../../support/databases';
import { around, FoldedSession, runOf } from '../../../support/decisions';
import { deliver, MINUTE, PUBLIC_URL, SECOND } from '../../../support/feed';
import { call, init, prompt, result, row, sessionState } from '../../../support/messages';
import { hookFor, promptOnScreen } from '../../../support/observers';
import { Timeline } from '../../../support/timeline';

const asking = () => [init(), call('t1', 'Bash', { command: 'make' }), sessionState('requires_action')];
const inTerminal = () => [row(prompt('Build it')), row(call('t1', 'Bash'))];

test('an unattended session raises it after a minute, and an interactive one after five', () => {
  const terminal = runOf(inTerminal(), { kind: 'file' }).deliver(promptOnScreen().begin(SECOND), SECOND);
  expect(around(MINUTE, runOf(asking()).kindsAt)).toEqual([[], ['waiting']]);
  expect(around(5 * MINUTE + SECOND, terminal.kindsAt)).toEqual([[], ['waiting']]);
});

test('a `-p` session that only its hook reports raises it after a minute', () => {
  const session = new FoldedSession().deliver(hookFor('Bash', {}, 's1', { isUnattended: true }).begin());
  expect(around(MINUTE, session.kindsAt)).toEqual([[], ['waiting']]);
});

test('a run that a person has resumed in a terminal counts as interactive', () => {
  const hook = hookFor('Bash', {}, 's1', { isUnattended: false });
  const session = runOf([init(), result()], { kind: 'file' }).deliver(hook.begin(MINUTE), MINUTE);
  expect(around(6 * MINUTE, session.kindsAt)).toEqual([[], ['waiting']]);
});

test('a request at the end of an old log raises nothing', () => {
  expect(runOf(asking(), { kind: 'file', history: true }).kindsAt(10 * MINUTE)).toEqual([]);
});

onOneDatabase((context) => {
  test('the team’s channel gets a link to an unattended request, and never hears of a laptop’s prompt', async () => {
    const timeline = new Timeline(context.db);
    const channel = await timeline.channel();
    const laptop = await timeline.run(inTerminal(), { id: 's1', kind: 'file' });
    const shown = promptOnScreen();
    await deliver(context.db, [shown.begin()]);
    timeline.heard.add({ beat: (now) => deliver(context.db, [shown.heartbeat()], now) });
    await timeline.run(asking(), { id: 'service' });

    const alerts = await timeline.at(6 * MINUTE);
    expect(alerts.map(({ kind, sessionIds }) => `${kind} ${sessionIds}`).sort()).toEqual([
      `waiting ${laptop.id}`,
      'waiting service',
    ]);
    expect(channel.requests.map(({ body }) => body.data.eventUrl)).toEqual([`${PUBLIC_URL}/sessions/service`]);
  });
});
