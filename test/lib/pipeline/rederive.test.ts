import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { alerts } from '@/db/schema/alerts';
import { rederiveStep } from '@/lib/pipeline/rederive';
import { reviewAlerts } from '@/lib/pipeline/stages/alerts';
import { reviewDueSessions } from '@/lib/pipeline/stages/status';
import { countOutdated } from '@/lib/sessions/store/sessions';
import { loadStorage } from '@/lib/views/storage';
import { onBothDatabases } from '../../support/databases';
import {
  allSessions,
  deliver,
  fileOf,
  HOUR,
  importFiles,
  liveSource,
  MINUTE,
  serverTimeAt,
  sourceOf,
  T0,
} from '../../support/feed';
import { init, reply, result } from '../../support/messages';
import { recording } from '../../support/recordings';

/** The first release's agent read none of these fields, and dropped the rows that only announce an ending. */
function asFirstAgentSent(events) {
  const added = ['ending', 'isFromTask', 'isGuess', 'provider', 'requestedModel', 'sideRequests', 'wakesAt'];
  const kept = events.filter(({ meta }) => !['attachment', 'local_command'].includes(meta.name));
  const older = JSON.parse(JSON.stringify(kept, (field, value) => (added.includes(field) ? undefined : value)));
  return older.map((event, position) => ({ ...event, position }));
}

onBothDatabases((context) => {
  const makeOutdated = async (status) => {
    await context.db.execute(
      sql`update session_states set state = (state::jsonb || '{"version": 1}') - 'messageIds' - 'unknowns'`,
    );
    await context.db.execute(sql`update sessions set state_version = 1, status = coalesce(${status ?? null}, status)`);
  };
  const rederive = async (now) => {
    while ((await rederiveStep(context.db, serverTimeAt(now))).length > 0);
  };
  const alertsAt = async (now) => {
    await context.db.execute(sql`update sessions set review_at = to_timestamp(0)`);
    await reviewDueSessions(context.db, serverTimeAt(now));
    await reviewAlerts(context.db, serverTimeAt(now));
    return context.db.select().from(alerts);
  };

  test('newer rules correct an old session’s status, and open no alert then or later', async () => {
    const run = liveSource(context.db);
    await run.write([init(), reply(), result({ terminal_reason: 'prompt_too_long' })]);
    await run.end(T0, { code: 0 });
    await makeOutdated('succeeded');
    await context.db.execute(sql`update sessions set troubles = null, troubled_until = null`);
    expect(await countOutdated(context.db, T0)).toBe(1);

    await rederive(T0 + MINUTE);
    expect(await allSessions(context.db)).toMatchObject([{ status: 'failed' }]);
    expect([await countOutdated(context.db, T0), await alertsAt(T0 + 2 * MINUTE)]).toEqual([0, []]);
  });

  test('the Storage page counts down the sessions that are left', async () => {
    await importFiles(
      context.db,
      [...'abcdefg'].map((session_id) => [init({ session_id }), result({ session_id })]),
    );
    await makeOutdated();
    expect(await loadStorage(context.db, T0)).toMatchObject({ sessions: 7, outdatedSessions: 7 });
    const step = await rederiveStep(context.db, serverTimeAt(T0));
    expect(await loadStorage(context.db, T0)).toMatchObject({ sessions: 7, outdatedSessions: 7 - new Set(step).size });
    await rederive(T0);
    expect(await loadStorage(context.db, T0)).toMatchObject({ sessions: 7, outdatedSessions: 0 });
  });

  test('a run that was lost long ago stays lost when a restarted server derives it again', async () => {
    await liveSource(context.db).write([init()]);
    await reviewDueSessions(context.db, serverTimeAt(T0 + HOUR));
    await makeOutdated();
    const restart = T0 + 10 * HOUR;
    expect(await rederiveStep(context.db, serverTimeAt(restart, restart))).toContain('s1');
    expect(await allSessions(context.db)).toMatchObject([{ status: 'lost', live: false }]);
  });

  test('a session that is live or alerting waits its turn', async () => {
    await liveSource(context.db).write([init()]);
    await liveSource(context.db).write([init({ session_id: 's2' }), result({ session_id: 's2', is_error: true })]);
    await makeOutdated();
    expect([await countOutdated(context.db, T0), await countOutdated(context.db, T0 + HOUR)]).toEqual([0, 1]);
  });

  test('deriving again changes no figure that was right', async () => {
    const names = ['resume', 'subagent', 'relay-one-id', 'advisor', 'multiturn'];
    const recorded = names.map((name) => recording(`2.1.358/${name}`));
    await importFiles(
      context.db,
      recorded.flatMap(({ streams, transcripts }) => [...streams, ...transcripts]),
    );
    const before = await allSessions(context.db);
    await makeOutdated();
    await rederive(T0);
    expect([await countOutdated(context.db, T0), await allSessions(context.db)]).toEqual([0, before]);
  });

  test.each([
    ['advisor-killed', 'transcripts', { costUsd: 0.5580692, toolCalls: 2 }],
    ['hook-stopped', 'transcripts', { status: 'interrupted', costUsd: 0.105763, toolCalls: 1 }],
    ['command-denied', 'streams', { status: 'failed' }],
    ['wakeup-killed', 'streams', { status: 'lost', costUsd: 0.1097074 }],
    ['vertex', 'streams', { provider: 'vertex', subscriptionUsd: 0, costUsd: 0.058 }],
  ])(
    'importing %s again from its %s adds what the first agent did not send, and opens no alert',
    async (name, way, expected) => {
      const [messages] = recording(`2.1.358/${name}`)[way];
      const file = fileOf(messages);
      await deliver(context.db, [
        { source: sourceOf({ history: way === 'transcripts' }), events: asFirstAgentSent(file.events) },
      ]);
      expect(await allSessions(context.db)).not.toMatchObject([expected]);
      await deliver(context.db, [file]);
      expect(await allSessions(context.db)).toMatchObject([expected]);
      expect(await alertsAt(T0 + MINUTE)).toEqual([]);
    },
  );
});
