import { sql } from 'drizzle-orm';
import { beforeEach, expect, test } from 'vitest';
import { migrate } from '@/db/migrate';
import { signInWithPassword } from '@/lib/auth/password-sign-in';
import { onBothDatabases } from '../support/databases';
import { DAY } from '../support/feed';
import { MIGRATIONS } from '../support/paths';
import { CookieJar } from '../support/provider';
import { sampleJson } from '../support/released';
import { startSignOn } from '../support/sign-on';

const released = sampleJson('sign-ins.json');
const savedAt = Date.parse(released.savedAt);

onBothDatabases((context) => {
  let site: Awaited<ReturnType<typeof startSignOn>>;
  beforeEach(async () => {
    const { db } = context;
    for (const statement of ['drop schema public cascade', 'create schema public'])
      await db.execute(sql.raw(statement));
    await migrate(db, MIGRATIONS.slice(0, 1));
    for (const [table, rows] of Object.entries(released.rows)) {
      const name = sql.identifier(table);
      await db.execute(
        sql`insert into ${name} select * from json_populate_recordset(null::${name}, ${JSON.stringify(rows)}::text::json)`,
      );
    }
    await migrate(db, MIGRATIONS);
    site = await startSignOn(db, 'okta');
    site.clock.now = savedAt;
  });

  const nameIn = async (cookies: string[]) => (await site.principalIn(new CookieJar().keep(cookies)))?.name;

  test('the release’s cookies, password and printed link still sign in', async () => {
    const credentials = { email: 'ada@example.com', password: released.password };
    expect([
      await nameIn(released.passwordCookies),
      await nameIn(released.ssoCookies),
      await nameIn(await signInWithPassword(site.context, credentials, 'client')),
      await nameIn(await site.signIn.withLink(released.link.split('/').pop())),
    ]).toEqual(['ada@example.com', 'bob@example.com', 'ada@example.com', 'Admin']);
  });

  test('a single sign-on of the release ends within a day of the upgrade, and a password’s sign-in does not', async () => {
    const rows = await context.db.execute(sql`
      select email, expires_at <= now() + interval '1 day' as "endsSoon", expires_at::text as "expiresAt"
      from sign_ins join users on users.id = user_id order by email`);
    expect(new Date(rows[0].expiresAt).getTime()).toBeGreaterThan(savedAt + 29 * DAY);
    expect(rows[1]).toMatchObject({ email: 'bob@example.com', endsSoon: true });
  });

  test('the release’s single sign-on user is found by subject, and by no other subject or issuer', async () => {
    const bob = { email: 'bob@example.com' };
    expect((await site.signOn({ ...bob, sub: 'other' })).error).toBe('other_identity');
    expect((await site.signOn(bob)).userId).toBe(released.rows.accounts[1].user_id);
    expect((await (await startSignOn(context.db, 'entra')).signOn(bob)).error).toBe('other_identity');
  });
});
