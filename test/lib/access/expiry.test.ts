import { expect, test } from 'vitest';
import { withGuessLimit } from '@/lib/access/guess-limit';
import { acceptInvitation, invite } from '@/lib/access/invitations';
import { listUsers } from '@/lib/access/users';
import { onBothDatabases } from '../../support/databases';
import { DAY, MINUTE, readContextAt, T0 } from '../../support/feed';

onBothDatabases((context) => {
  const guess = (now, isRight, guesser) =>
    withGuessLimit(
      { db: context.db, now: () => now },
      { email: 'a@example.com', client: 'one', ...guesser },
      async () => isRight,
    ).catch(({ code }) => code);

  test('right passwords do not count, and the limit on wrong ones ends after a quarter of an hour', async () => {
    for (let count = 0; count < 10; count++)
      expect([await guess(T0, true), await guess(T0, false)]).toEqual([true, false]);
    expect([await guess(T0 + 14 * MINUTE, true), await guess(T0 + 15 * MINUTE, true)]).toEqual([
      'too_many_attempts',
      true,
    ]);
  });

  test('one client cannot try a password on address after address', async () => {
    for (let count = 0; count < 50; count++) await guess(T0, false, { email: `${count}@example.com` });
    expect([await guess(T0, true), await guess(T0, true, { client: 'two' })]).toEqual(['too_many_attempts', true]);
  });

  test('an invitation expires after a week', async () => {
    const { url } = await invite(context.db, { email: 'a@example.com', role: 'member' }, readContextAt(T0));
    const accept = (now) =>
      acceptInvitation(context.db, { token: url.split('/').pop(), name: 'A', passwordHash: 'hash' }, now);
    await expect(accept(T0 + 7 * DAY)).rejects.toThrow('expired');
    await accept(T0 + 7 * DAY - 1);
    expect((await listUsers(context.db, { limit: 5 })).items).toMatchObject([
      { email: 'a@example.com', role: 'member' },
    ]);
  });
});
