import { beforeEach, expect, test } from 'vitest';
import { commands } from '@/db/schema/commands';
import { sendAnswer } from '@/lib/control/answers';
import { listCommands, sendCommand } from '@/lib/control/commands';
import { takeCommands } from '@/lib/control/delivery';
import { reviewDueSessions } from '@/lib/pipeline/stages/status';
import { purgeContent } from '@/lib/retention/purge';
import { loadSession, sessionDetailSchema } from '@/lib/views/sessions/detail';
import { loadOverview } from '@/lib/views/sessions/overview';
import { loadTimeline } from '@/lib/views/sessions/timeline';
import { loadWaitReport } from '@/lib/views/sessions/waits';
import { onBothDatabases } from '../../support/databases';
import { deliver, liveSource, MINUTE, readContextAt, SECOND, serverTimeAt, T0 } from '../../support/feed';
import { call, canUseTool, init, inSession, result, toolResult } from '../../support/messages';
import { hookFor, QUESTIONS } from '../../support/observers';

const MAKE = { command: 'make' };

onBothDatabases((context) => {
  let run;
  beforeEach(async () => {
    run = liveSource(context.db);
    await run.write([init(), call('t1', 'Bash', MAKE)]);
  });

  const report = async (part, elapsed) => (await deliver(context.db, [part], T0 + elapsed)).receipt;
  const session = (id = 's1') => loadSession(context.db, id, readContextAt());
  const answer = (body, elapsed = 0) => sendAnswer(context.db, 's1', body, 'Ada', T0 + elapsed);
  const take = ({ id, secret }, elapsed = 0) => takeCommands(context.db, { sourceId: id, secret }, T0 + elapsed);
  const REFUSED = { code: 'not_controllable' };

  async function ask(tool = 'Bash', input = MAKE, elapsed = SECOND) {
    const hook = hookFor(tool, input);
    await report(hook.begin(elapsed), elapsed);
    return hook;
  }

  test('a waiting session leads the overview, and shows its request only to those who may read content', async () => {
    await liveSource(context.db).write(inSession('s2', [init(), result({ is_error: true })]), T0 + SECOND);
    const { id } = await ask();
    const shown = await session();
    expect(sessionDetailSchema.parse(shown)).toEqual(shown);
    expect(shown).toMatchObject({
      waiting: { id, kind: 'permission', tool: 'Bash', answerable: true },
      request: { id, input: MAKE },
    });
    expect((await loadOverview(context.db, readContextAt())).attention.items.map(({ id }) => id)).toEqual(['s1', 's2']);
    const forViewer = await loadSession(context.db, 's1', { ...readContextAt(), seesContent: false });
    expect([forViewer.status, JSON.stringify(forViewer).includes('make')]).toEqual(['waiting', false]);
  });

  test('an answer reaches only the hook whose request is shown, and only one answer counts', async () => {
    const [first, second] = [await ask(), await ask('Bash', { command: 'rm -r data' }, 2 * SECOND)];
    await expect(answer({ type: 'allow', request: second.id })).rejects.toMatchObject(REFUSED);
    const both = await Promise.allSettled(['allow', 'deny'].map((type) => answer({ type, request: first.id })));
    expect(both.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect([await take(second), await take({ ...first, secret: second.secret }), await take(first)]).toMatchObject([
      [],
      [],
      [{ request: first.id }],
    ]);
  });

  test('an answer that expired before the host fetched it can be given again', async () => {
    const hook = await ask();
    await answer({ type: 'allow', request: hook.id });
    await answer({ type: 'deny', request: hook.id, text: 'No' }, MINUTE);
    expect(await take(hook, MINUTE)).toMatchObject([{ type: 'deny', text: 'No' }]);
  });

  test('an answer is handed out until it has an outcome, and its text is then removed', async () => {
    const hook = await ask();
    const { command } = await answer({ type: 'deny', request: hook.id, text: 'No' });
    const sent = [{ id: command.id, text: 'No' }];
    expect([await take(hook), await take(hook, 30 * SECOND)]).toMatchObject([sent, sent]);
    await report(hook.end('deny', 31 * SECOND, command.id), 31 * SECOND);
    expect(await take(hook, 32 * SECOND)).toEqual([]);
    expect(await context.db.select().from(commands)).toMatchObject([{ outcome: 'done', text: null }]);
  });

  test('an answer that was lost on its way to the host can be given again when it has expired', async () => {
    const hook = await ask();
    await answer({ type: 'allow', request: hook.id });
    await take(hook);
    await expect(answer({ type: 'deny', request: hook.id }, MINUTE - 1)).rejects.toMatchObject(REFUSED);
    await answer({ type: 'deny', request: hook.id }, MINUTE);
    expect(await take(hook, MINUTE)).toMatchObject([{ type: 'deny' }]);
  });

  test('a request from a host that has not turned answers on cannot be answered', async () => {
    await run.write([canUseTool('r1', 'Bash', MAKE, 't1')]);
    const { waiting } = await session();
    expect(waiting.answerable).toBe(false);
    await expect(answer({ type: 'allow', request: waiting.id })).rejects.toMatchObject(REFUSED);
  });

  test('a hook gives the dashboard no control over its session', async () => {
    await report(hookFor('Bash', MAKE, 's2').begin(), 0);
    await expect(sendCommand(context.db, 's2', { type: 'stop' }, 'Ada', T0)).rejects.toMatchObject(REFUSED);
  });

  test('a request whose text was purged cannot be allowed', async () => {
    const hook = await ask();
    await purgeContent(context.db, 's1', T0);
    expect(await session()).toMatchObject({ waiting: { answerable: false }, request: null });
    await expect(answer({ type: 'allow', request: hook.id })).rejects.toMatchObject(REFUSED);
  });

  test('a request with questions needs an answer to each', async () => {
    const hook = await ask('AskUserQuestion', QUESTIONS);
    for (const wrong of [
      { type: 'allow' },
      { type: 'answer', text: 'staging' },
      { type: 'answer', answers: ['staging', ' '] },
    ])
      await expect(answer({ ...wrong, request: hook.id })).rejects.toMatchObject({ code: 'invalid_request' });
    await answer({ type: 'answer', request: hook.id, answers: ['staging', 'lint'] });
    expect(await take(hook)).toMatchObject([{ answers: ['staging', 'lint'] }]);
  });

  test('a hook is told when its call has gone on without it', async () => {
    const hook = await ask();
    expect((await report(hook.heartbeat(), 2 * SECOND)).atRest).toEqual([]);
    await run.write([toolResult('t1')], T0 + 3 * SECOND);
    expect((await report(hook.heartbeat(), 4 * SECOND)).atRest).toEqual([hook.id]);
    await expect(answer({ type: 'allow', request: hook.id })).rejects.toMatchObject(REFUSED);
  });

  test('a request leaves while its laptop sleeps, and returns when it wakes', async () => {
    const hook = await ask();
    await reviewDueSessions(context.db, serverTimeAt(T0 + MINUTE));
    expect((await session()).waiting).toBeNull();
    expect((await report(hook.heartbeat(), 2 * MINUTE)).atRest).toEqual([]);
    expect((await session()).waiting.id).toBe(hook.id);
  });

  test('the time waited is kept for the session, its timeline and its project, even after a late event', async () => {
    const hook = await ask();
    const { command } = await answer({ type: 'allow', request: hook.id });
    await report(hook.end('allow', 31 * SECOND, command.id), 31 * SECOND);
    await run.write([toolResult('t1'), result()], T0 + 40 * SECOND);
    await report(hook.begin(SECOND), 41 * SECOND);

    const figures = { waits: 1, waitedMs: 30 * SECOND };
    expect((await session()).waitedMs).toBe(30 * SECOND);
    expect((await loadTimeline(context.db, 's1', T0)).totalMs).toEqual({
      model: 0,
      tool: 10 * SECOND,
      waiting: 30 * SECOND,
    });
    expect(await loadWaitReport(context.db, {})).toEqual({
      projects: [{ project: 'api', ...figures, tools: [{ tool: 'Bash', ...figures }] }],
    });
    expect((await loadWaitReport(context.db, { from: T0 + MINUTE })).projects).toEqual([]);
    expect((await listCommands(context.db, 's1', { limit: 9 }, readContextAt())).items).toMatchObject([
      { type: 'allow', state: 'done', sentBy: 'Ada' },
    ]);
  });
});
