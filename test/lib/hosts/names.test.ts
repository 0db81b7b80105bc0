import { expect, test } from 'vitest';
import { chooseName, NAME_KEPT_MS } from '@/lib/hosts/names';
import { listHosts } from '@/lib/views/hosts/list';
import { onOneDatabase } from '../../support/databases';
import { DAY, deliver, HOST, T0 } from '../../support/feed';

onOneDatabase((context) => {
  async function nameAfter(name, elapsed, fields = {}) {
    await deliver(context.db, [], T0 + elapsed, T0 + elapsed, { ...HOST, name, ...fields });
    return (await listHosts(context.db, { limit: 1 }, T0 + elapsed)).items[0].name;
  }

  test('two machines that share a home keep one name for as long as both report', async () => {
    const names = [];
    for (let day = 0; day < 12; day++) names.push(await nameAfter(day % 3 === 0 ? 'left' : 'right', day * DAY));
    expect(new Set(names)).toEqual(new Set(['left']));
  });

  test('a host takes a new name once the old one has not been reported for a week', async () => {
    await nameAfter('old', 0);
    expect([
      await nameAfter('new', NAME_KEPT_MS - 1),
      await nameAfter('new', NAME_KEPT_MS),
      await nameAfter('old', NAME_KEPT_MS + 1),
    ]).toEqual(['old', 'new', 'new']);
  });

  test('logging in renames a host at once', async () => {
    await nameAfter('old', 0);
    expect([await nameAfter('new', 1, { isLoggingIn: true }), await nameAfter('old', 2)]).toEqual(['new', 'new']);
  });

  test('a name that was chosen in the dashboard stays until it is given up', async () => {
    await nameAfter('localhost', 0);
    await chooseName(context.db, HOST.id, 'rack-4');
    await nameAfter('rack-4', 1);
    expect(await nameAfter('localhost', 30 * DAY, { isLoggingIn: true })).toBe('rack-4');
    await chooseName(context.db, HOST.id, null);
    expect(await nameAfter('localhost', 31 * DAY)).toBe('localhost');
  });
});
