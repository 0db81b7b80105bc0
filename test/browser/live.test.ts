import { sql } from 'drizzle-orm';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '@/db/postgres';
import { PING_MS } from '@/lib/live/intervals';
import { findPostgres, startPostgres } from '@/scripts/postgres.js';
import { signIn, textOf } from '../support/browser';
import { init } from '../support/messages';
import { refuseEvents } from '../support/poison';
import { startServer } from '../support/processes';
import { found, later } from '../support/scope';

describe.skipIf(!found.chromium || !found.postgresUrl)('an open dashboard', () => {
  let database;
  let server;
  beforeAll(async () => {
    database = await startPostgres(findPostgres(), { fsync: false });
    later(database.stop);
    server = await startServer({ env: { DATABASE_URL: database.url } });
  });

  const mainOf = (page) => textOf(page.getByRole('main'));

  test('in three windows leaves the browser connections to spare, and each shows a new run', async () => {
    const first = await signIn(server);
    const pages = [first, await first.context().newPage(), await first.context().newPage()];
    for (const page of pages) {
      await page.goto('/');
      await page.getByText('Live', { exact: true }).waitFor();
    }
    server.host()('pipe', '--project', 'three-windows').write([init()]);
    for (const page of pages) await expect.poll(mainOf(page)).toContain('three-windows');
    expect(await first.evaluate(async () => (await fetch('/api/health')).status)).toBe(200);
  });

  test('opens the overview’s stream again when it has gone silent', async () => {
    const page = await signIn(server);
    await page.goto('/hosts');
    await page.clock.install();
    await Promise.all([page.waitForResponse('**/overview/live'), page.goto('/')]);
    let streams = 0;
    page.on('request', (request) => {
      streams += Number(request.url().endsWith('/overview/live'));
    });
    await expect
      .poll(async () => {
        await page.clock.fastForward(3 * PING_MS);
        return streams;
      })
      .toBeGreaterThan(0);
  });

  test('leads back to the list from a session that does not exist', async () => {
    const page = await signIn(server);
    await page.goto('/sessions/none');
    await expect.poll(textOf(page.getByRole('heading', { level: 1 }))).toBe('There is no session with this id.');
    expect(await page.getByRole('link', { name: 'Go to the sessions' }).getAttribute('href')).toBe('/sessions');
  });

  test('shows a banner while events are set aside, which leads to their reason and to trying again', async () => {
    const { db, close } = await openPostgres(database.url, async () => {});
    onTestFinished(close);
    const heal = await refuseEvents(db, { where: `new.session_id = 'bad'` });
    await server
      .host()('pipe')
      .finish([init({ session_id: 'bad' })]);
    const page = await signIn(server);
    const banner = page.getByRole('region', { name: 'Problems of Runvigil' });
    await banner.getByRole('link', { name: 'See details' }).click();
    await expect.poll(mainOf(page)).toMatch(/1 event could not be stored\.\s+refused by a test/);
    await heal();
    await page.getByRole('button', { name: 'Try again bad' }).click();
    await expect.poll(mainOf(page)).toContain('Nothing is set aside.');
    await banner.waitFor({ state: 'detached' });
  });

  /** Makes every page fail while the database answers. Returns a function that ends it. */
  async function breakPages(page) {
    page.allowErrors(/React error #441/);
    const { db, close } = await openPostgres(database.url, async () => {});
    await db.execute(sql`alter table sign_ins rename token to broken`);
    let mended;
    const mend = () => (mended ??= db.execute(sql`alter table sign_ins rename broken to token`).finally(close));
    onTestFinished(mend);
    return mend;
  }

  test('loads a page again whose failure was over before the page could ask why', async () => {
    const page = await signIn(server);
    const mend = await breakPages(page);
    await page.route('**/api/health/database', (route) => mend().then(() => route.continue()));
    expect((await page.goto('/hosts', { waitUntil: 'commit' })).status()).toBe(500);
    await page.getByRole('main').getByText('Add hosts').first().waitFor();
  });

  test('loads a page that always fails only once more, and then says where to look', async () => {
    const page = await signIn(server);
    await breakPages(page);
    const requests = [];
    page.on('request', (request) => requests.push(new URL(request.url()).pathname));
    const count = (path) => requests.filter((each) => each === path).length;
    await page.goto('/hosts', { waitUntil: 'commit' });
    await expect.poll(() => count('/api/health/database')).toBeGreaterThan(2);
    expect(count('/hosts')).toBe(2);
    expect(await mainOf(page)()).toContain('look in the server’s log');
  });

  test('says that the database is away, keeps its navigation, and comes back with it', async () => {
    const page = await signIn(server);
    // React logs that the server could not render a page, which is what this test brings about.
    page.allowErrors(/React error #441/);
    await page.getByText('Live', { exact: true }).waitFor();
    database.crash();
    await page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name: 'Hosts' }).click();
    await expect.poll(mainOf(page)).toContain('The database is not available');
    expect(await page.getByRole('navigation', { name: 'Pages' }).count()).toBe(1);
    const opened = await page.context().newPage();
    expect((await opened.goto('/hosts')).status()).toBe(503);
    await expect.poll(mainOf(opened)).toContain('The database is not available: the connection to it failed.');
    database.start();
    for (const each of [page, opened]) await expect.poll(mainOf(each)).toContain('Add hosts');
  });
});
