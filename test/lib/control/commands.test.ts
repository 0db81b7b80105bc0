import { createHash } from 'node:crypto';
import { beforeEach, expect, test } from 'vitest';
import { listCommands, sendCommand } from '@/lib/control/commands';
import { takeCommands } from '@/lib/control/delivery';
import { onBothDatabases } from '../../support/databases';
import { liveSource, MINUTE, T0 } from '../../support/feed';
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
  const listed = async (now) => (await listCommands(context.db, 's1', { limit: 10 }, now)).items;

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

  test('a new topic says how many tokens it saves', async () => {
    expect((await send({ type: 'new_topic' })).command.savedTokens).toBe(95_000);
  });
});
