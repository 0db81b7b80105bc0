import { beforeEach, expect, test } from 'vitest';
import { invite } from '@/lib/access/invitations';
import { listUsers, removeUser } from '@/lib/access/users';
import { signInWithInvitation, signInWithPassword } from '@/lib/auth/password-sign-in';
import { onBothDatabases } from '../../../support/databases';
import { HOUR, readContextAt, T0 } from '../../../support/feed';
import { PASSWORD } from '../../../support/people';
import { CookieJar } from '../../../support/provider';
import { headersOf, startSignOn } from '../../../support/sign-on';

const ADA = { sub: 'first', email: 'ada@example.com' };
const SUCCESSOR = { ...ADA, sub: 'second' };

const refused = (error: string) => ({ error, principal: undefined });

onBothDatabases((context) => {
  let site: Awaited<ReturnType<typeof startSignOn>>;
  beforeEach(async () => {
    site = await startSignOn(context.db, 'okta');
  });

  const inviteAda = (reset = false) =>
    invite(context.db, { email: ADA.email, role: 'member', reset }, readContextAt(T0));
  const users = async () => (await listUsers(context.db, { limit: 10 })).items;

  async function joinWithPassword(): Promise<CookieJar> {
    const token = (await inviteAda()).url.split('/').pop() ?? '';
    const request = { token, name: 'Ada', password: PASSWORD };
    return new CookieJar().keep(await signInWithInvitation(site.context, request, 'client'));
  }

  test('a newcomer gets the role in their invitation', async () => {
    await inviteAda();
    await site.signOn(ADA);
    expect(await users()).toMatchObject([{ email: ADA.email, role: 'member', hasSso: true, hasPassword: false }]);
  });

  test('someone whose address changes at the provider stays the same user', async () => {
    const { userId } = await site.signOn(ADA);
    expect((await site.signOn({ ...ADA, email: 'lovelace@example.org' })).userId).toBe(userId);
    expect(await users()).toMatchObject([{ email: 'lovelace@example.org' }]);
  });

  test('someone who is given a colleague’s address does not become that colleague', async () => {
    await site.signOn(ADA);
    const { userId } = await site.signOn({ sub: 'bob', email: 'bob@example.com' });
    expect(await site.signOn({ sub: 'bob', email: ADA.email })).toMatchObject({
      userId,
      principal: { name: 'bob@example.com' },
    });
  });

  test('a new subject with a known address is refused until an admin resets the user, which shuts the old one out', async () => {
    const { userId, jar } = await site.signOn(ADA);
    expect(await site.signOn(SUCCESSOR)).toMatchObject(refused('other_identity'));
    await inviteAda(true);
    expect((await site.signOn(SUCCESSOR)).userId).toBe(userId);
    expect([await site.principalIn(jar), await site.signOn(ADA)]).toMatchObject([undefined, refused('other_identity')]);
  });

  test('the same subject at another issuer is another person', async () => {
    const { userId } = await site.signOn(ADA);
    const other = await startSignOn(context.db, 'entra');
    expect(await other.signOn(ADA)).toMatchObject(refused('other_identity'));
    expect([userId, undefined]).not.toContain((await other.signOn({ ...ADA, email: 'bob@example.com' })).userId);
  });

  test('a user with a password is linked only in a browser in which they are signed in', async () => {
    const jar = await joinWithPassword();
    const colleague = await site.signOn({ email: 'bob@example.com' });
    expect(await site.signOn(ADA)).toMatchObject(refused('has_password'));
    expect((await site.signOn(ADA, colleague.jar)).error).toBe('has_password');
    expect((await site.signOn(ADA, jar)).error).toBeNull();
    expect((await site.signOn(ADA)).principal).toMatchObject({ name: ADA.email, role: 'member' });
  });

  test('a reset that is taken up by single sign-on ends the old password', async () => {
    const jar = await joinWithPassword();
    await inviteAda(true);
    expect([(await site.signOn(ADA)).error, await site.principalIn(jar)]).toEqual([null, undefined]);
    await expect(signInWithPassword(site.context, { email: ADA.email, password: PASSWORD }, 'client')).rejects.toThrow(
      'wrong',
    );
  });

  test('a removed user does not come back under any address, but does when invited again', async () => {
    const { userId = '' } = await site.signOn(ADA);
    await removeUser(context.db, userId, T0);
    for (const person of [ADA, SUCCESSOR, { ...ADA, email: 'alias@example.com' }])
      expect(await site.signOn(person)).toMatchObject(refused('removed'));
    await inviteAda();
    expect(await site.signOn(ADA)).toMatchObject({ userId, principal: { role: 'member' } });
  });

  test('a removed user does not get in when their address is given to someone with a password', async () => {
    await removeUser(context.db, (await site.signOn(ADA)).userId ?? '', T0);
    await joinWithPassword();
    expect(await site.signOn(ADA)).toMatchObject(refused('has_password'));
  });

  test('after 12 hours the provider is asked again, and someone whom it has blocked stays out', async () => {
    const { jar } = await site.signOn(ADA);
    const stateAt = async (now: number) => {
      site.clock.now = now;
      return [(await site.principalIn(jar))?.name, site.signIn.shouldRenew(headersOf(jar))];
    };
    expect(await stateAt(T0 + 12 * HOUR - 1)).toEqual([ADA.email, true]);
    expect(await stateAt(T0 + 12 * HOUR)).toEqual([undefined, true]);
    await site.signOn(ADA, jar);
    expect(await stateAt(T0 + 23 * HOUR)).toEqual([ADA.email, true]);

    await stateAt(T0 + 24 * HOUR);
    await site.signOn({ ...ADA, isBlocked: true }, jar);
    expect(await stateAt(T0 + 24 * HOUR)).toEqual([undefined, false]);
  });
});
