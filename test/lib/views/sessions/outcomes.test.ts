import { expect, test } from 'vitest';
import { loadOutcomes } from '@/lib/views/sessions/outcomes';
import { onOneDatabase } from '../../../support/databases';
import { liveSource, readContextAt } from '../../../support/feed';
import { init, result } from '../../../support/messages';

onOneDatabase((context) => {
  test('a sender learns the outcome of its own session, and not of one that it only added to', async () => {
    const outcomesOf = async (id) => (await loadOutcomes(context.db, [id], readContextAt())).sessions;
    await liveSource(context.db, { id: 'own' }).write([init(), result()]);
    expect(await outcomesOf('own')).toMatchObject([{ id: 's1', status: 'succeeded' }]);
    await liveSource(context.db, { id: 'other' }).write([init(), result()], readContextAt().now + 1000);
    expect(await outcomesOf('other')).toEqual([]);
  });
});
