import { createHash } from 'node:crypto';
import { beforeEach, expect, test } from 'vitest';
import { listCommands, sendCommand } from '@/lib/control/commands';
import { takeCommands } from '@/lib/control/delivery';
import { clearExpiredTexts } from '@/lib/control/texts';
import { purgeContent } from '@/lib/retention/purge';
import { onBothDatabases } from '../../support/databases';
import { DAY, liveSource, MINUTE, T0 } from '../../support/feed';
import { init, reply, result } from '../../support/messages';

const hashOf = (secret) => createHash('sha256').update(secret).digest('hex');

onBothDatabases((context) => {
  let run;
  beforeEach(async () => {
    run = liveSource(context.db, { id: 'own', takesInput: true, controlHash: hashOf('secret') });
    await run.write([init(), reply({ used: { input: 20_000 } }), reply({ used: { input: 115_000 } })]);
  });

  const send = (command) => sendCommand(context.db, 's1', command, 'Admin', T0);
  const take = (secret = 'secret', now = T0) => takeCommands(context.db, { sourceId: 'own', secret }, now);
  const listed = async (now, seesContent = true) =>
    (await listCommands(context.db, 's1', { limit: 10 }, { now, seesContent })).items;
  const report = ({ command }, outcome) =>
    run.note({ kind: 'control', action: 'message', outcome, commandId: command.id }, T0);

  test('only the run’s own secret fetches a command, and nobody can give the run another', async () => {
    await send({ type: 'message', text: 'Hello' });
    await run.beat(T0, { controlHash: hashOf('thief') });
    expect([await take('thief'), await take(hashOf('secret')), await take()]).toMatchObject([
      [],
      [],
      [{ text: 'Hello' }],
    ]);
  });

  test('it is handed out once, however many ask', async () => {
    await send({ type: 'stop' });
    expect((await Promise.all([take(), take(), take()])).flat()).toHaveLength(1);
    expect([await take(), await listed(T0)]).toMatchObject([[], [{ state: 'delivered', sentBy: 'Admin' }]]);
  });

  test('it expires after a minute', async () => {
    await send({ type: 'stop' });
    expect([await listed(T0 + MINUTE - 1), await listed(T0 + MINUTE), await take('secret', T0 + MINUTE)]).toMatchObject(
      [[{ state: 'pending' }], [{ state: 'expired' }], []],
    );
  });

  test('one that the host took and never answered says so after a minute', async () => {
    await send({ type: 'stop' });
    await take();
    expect(await listed(T0 + MINUTE)).toMatchObject([{ state: 'unanswered' }]);
  });

  test('a command for a session that its process has left does not reach the next one', async () => {
    await run.write([result(), init({ session_id: 's2' })]);
    await expect(send({ type: 'stop' })).rejects.toMatchObject({
      code: 'not_controllable',
      message: expect.stringContaining('s2'),
    });
    expect(await take()).toEqual([]);
  });

  test('a command for one run does not reach a later run of the session', async () => {
    const later = liveSource(context.db, { id: 'later', controlHash: hashOf('other') });
    await later.write([init(), reply()], T0 + MINUTE);
    await expect(send({ type: 'stop', run: 1 })).rejects.toMatchObject({ code: 'not_controllable' });
    expect(await send({ type: 'stop', run: 2 })).toMatchObject({ sourceId: 'later' });
  });

  test('requests with one idempotency key send one command, and still succeed after the run has ended', async () => {
    const request = { type: 'message', text: 'Once', idempotencyKey: 'k1' };
    const sent = await Promise.all([send(request), send(request)]);
    expect(await take()).toMatchObject([{ text: 'Once' }]);
    await run.end();
    expect(new Set([...sent, await send(request)].map(({ command }) => command.id)).size).toBe(1);
  });

  test('another text, another key or no key is another command', async () => {
    for (const [text, idempotencyKey] of [['A', 'k1'], ['B', 'k1'], ['A', 'k2'], ['A'], ['A']])
      await send({ type: 'message', text, idempotencyKey });
    expect(await take()).toHaveLength(5);
  });

  test('a message that no agent took can be read for a day, by those who may see content', async () => {
    await send({ type: 'message', text: 'Hello' });
    const textAt = async (now, seesContent) => {
      await clearExpiredTexts(context.db, now);
      return (await listed(now, seesContent))[0].text;
    };
    expect([
      await textAt(T0),
      await textAt(T0 + MINUTE, false),
      await textAt(T0 + DAY - 1),
      await textAt(T0 + DAY),
    ]).toEqual([null, null, 'Hello', null]);
  });

  test('a message keeps its text only if the host could not pass it on, and loses it in a purge', async () => {
    const sent = [await send({ type: 'message', text: 'Read' }), await send({ type: 'message', text: 'Unread' })];
    await take();
    await report(sent[0], 'done');
    await report(sent[1], 'input_closed');
    const texts = async () => Object.fromEntries((await listed(T0)).map(({ state, text }) => [state, text]));
    expect(await texts()).toEqual({ done: null, input_closed: 'Unread' });
    await purgeContent(context.db, 's1', T0);
    expect(await texts()).toEqual({ done: null, input_closed: null });
  });

  test('a new topic says how many tokens it saves', async () => {
    expect((await send({ type: 'new_topic' })).command.savedTokens).toBe(95_000);
  });
});
