import { expect, test } from 'vitest';
import { placeholderSessionId } from '@/lib/wire/placeholder';
import { onOneDatabase } from '../../../support/databases';
import { allSessions, deliver, sourceOf, T0 } from '../../../support/feed';

onOneDatabase((context) => {
  test('a script shows as starting until its agent withdraws the placeholder', async () => {
    const source = sourceOf({ kind: 'child', history: false, ended: false });
    const meta = { kind: 'launch', resumed: false, hasPrompt: false };
    const times = { at: T0, readAt: T0, clock: 'read' };
    const events = [
      { sessionId: placeholderSessionId(source.id), key: 'launch', position: 0, origin: 'stream', meta, ...times },
    ];
    await deliver(context.db, [{ source, events }]);
    expect(await allSessions(context.db)).toMatchObject([{ status: 'running' }]);
    await deliver(context.db, [{ source: { ...source, ended: true, needsNoPlaceholder: true }, events }]);
    expect(await allSessions(context.db)).toEqual([]);
  });
});
