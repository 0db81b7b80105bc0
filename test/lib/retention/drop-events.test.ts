import { expect, test } from 'vitest';
import { sessions } from '@/db/schema/sessions';
import { dropEventsStep } from '@/lib/pipeline/drop-events';
import { rederiveStep } from '@/lib/pipeline/rederive';
import { RETENTION, storedForm } from '@/lib/retention/setting';
import { replaceSetting } from '@/lib/settings/store';
import { loadSession } from '@/lib/views/sessions/detail';
import { previewRemoval } from '@/lib/views/storage';
import { onBothDatabases } from '../../support/databases';
import { allSessions, DAY, deliver, fileOf, importFiles, readContextAt, serverTimeAt, T0 } from '../../support/feed';
import { recording } from '../../support/recordings';
import { allEvents } from '../../support/session-data';

const LATER = T0 + 100 * DAY;

onBothDatabases((context) => {
  const keep = (eventDays) =>
    replaceSetting(context.db, { name: RETENTION, project: '', value: storedForm({ contentDays: null, eventDays }) });
  const tools = recording('2.1.358/tools');

  test('events are kept for good unless an admin says otherwise, and their age counts from their arrival', async () => {
    await deliver(context.db, [fileOf(tools.stream)], LATER);
    expect(await dropEventsStep(context.db, LATER + 5000 * DAY)).toEqual([]);
    await keep(30);
    expect(await dropEventsStep(context.db, LATER + 30 * DAY - 1)).toEqual([]);
    expect(await dropEventsStep(context.db, LATER + 30 * DAY)).toEqual([tools.id]);
    expect(await dropEventsStep(context.db, LATER + 30 * DAY)).toEqual([]);
  });

  test('a session keeps its outcome, output and cost, also when its file is sent again or the rules change', async () => {
    await importFiles(context.db, [tools.stream]);
    const [before] = await allSessions(context.db);
    await keep(30);
    await dropEventsStep(context.db, LATER);
    const kept = [{ ...before, title: null }];
    expect(await allSessions(context.db)).toEqual(kept);

    await deliver(context.db, [fileOf(tools.stream, { readAt: LATER })], LATER);
    await context.db.update(sessions).set({ stateVersion: 1 });
    await context.db.execute(`update session_states set state = jsonb_set(state::jsonb, '{version}', '1')::json`);
    expect(await rederiveStep(context.db, serverTimeAt(LATER))).toContain(tools.id);
    expect([await allSessions(context.db), await allEvents(context.db, tools.id)]).toEqual([kept, []]);
  });

  test('a session that is resumed after its events were dropped adds to its cost', async () => {
    const { streams, id, billed } = recording('2.1.358/resume');
    const [first, ...later] = streams.filter((stream) => stream.at(-1).session_id === id);
    await importFiles(context.db, [first]);
    await keep(30);
    await dropEventsStep(context.db, LATER);
    await importFiles(context.db, [first, ...later, ...streams]);
    const session = await loadSession(context.db, id, readContextAt());
    expect(session.runs).toHaveLength(later.length + 1);
    expect((await allEvents(context.db, id))[0].seq).toBe(session.droppedUpTo + 1);
    expect((await allSessions(context.db)).reduce((all, { costUsd }) => all + costUsd, 0)).toBeCloseTo(
      billed.costUsd,
      9,
    );
  });

  test('the preview counts what a limit would remove, and nothing once that is gone', async () => {
    await importFiles(context.db, [tools.stream]);
    const nothing = { sessions: 0, bytes: 0 };
    const some = { sessions: 1, bytes: expect.toSatisfy((bytes) => bytes > 500) };
    const preview = (limits) => previewRemoval(context.db, limits, LATER);
    expect(await preview({ contentDays: 101, eventDays: 101 })).toEqual({ content: nothing, events: nothing });
    expect(await preview({ contentDays: 30 })).toEqual({ content: some, events: nothing });
    expect(await preview({ eventDays: 30 })).toEqual({ content: some, events: some });
    await keep(30);
    await dropEventsStep(context.db, LATER);
    expect(await preview({ contentDays: 1, eventDays: 1 })).toEqual({ content: nothing, events: nothing });
  });
});
