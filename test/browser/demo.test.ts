import fs from 'node:fs';
import axe from 'axe-core';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { sum } from '@/lib/base/collections';
import { formatUsd } from '@/lib/base/format';
import { HOUR } from '@/lib/base/time';
import { STATUSES } from '@/lib/sessions/status/reason';
import { openPage, signIn, textOf } from '../support/browser';
import { ADMIN_TOKEN, connectTo, runvigil } from '../support/processes';
import { found, later, scratch } from '../support/scope';

const TMPDIR = scratch();
const HOME = scratch();
let demo;
beforeAll(async () => {
  const env = { HOME, TMPDIR, RUNVIGIL_ADMIN_TOKEN: ADMIN_TOKEN, DATABASE_URL: 'postgres://never-used' };
  demo = await connectTo(runvigil(['demo', '--port', '0'], env));
  later(expectCleanStop);
  await vi.waitUntil(async () => (await demo.api('/alerts')).items.length > 0, 30_000);
});

// A demo is slow to fill, so the one that the tests share also shows that it stops cleanly and leaves no data behind.
async function expectCleanStop() {
  demo.process.child.kill('SIGINT');
  expect(await demo.process.exited).toMatchObject({ code: 0, stderr: '' });
  expect(fs.readdirSync(TMPDIR)).toEqual([]);
}

test('the demo draws no real runs to itself', () => {
  expect(fs.readdirSync(`${HOME}/.runvigil`)).toEqual(['local-demo.json']);
});

test.each(STATUSES)('the demo has a session that is %s', async (status) => {
  await expect
    .poll(async () => (await demo.api(`/sessions?status=${status}&limit=1`)).items)
    .toMatchObject([{ labels: { simulated: 'true' } }]);
});

test('a request in the demo can be answered, and its run goes on', async () => {
  const asking = async () => (await demo.api('/sessions?status=waiting&project=checkout')).items[0];
  await expect.poll(asking).toMatchObject({ waiting: { answerable: true } });
  const { id, waiting } = await asking();
  await demo.api(`/sessions/${id}/commands`, { method: 'POST', json: { type: 'deny', request: waiting.id } });
  await expect.poll(async () => (await demo.api(`/sessions/${id}`)).toolErrors).toBe(1);
});

test('the demo has a job in each state', async () => {
  const states = async () => (await demo.api('/jobs')).items.map(({ state }) => state);
  await expect
    .poll(states)
    .toEqual(
      expect.arrayContaining(['failed', 'missed', 'new', 'no_output', 'paused', 'regressed', 'running', 'succeeded']),
    );
});

test('the demo has people with private and shared sessions, and a laptop whose token was revoked', async () => {
  const { items } = await demo.api('/sessions?person=ada@example.com');
  expect(new Set(items.map(({ sharing, title }) => `${sharing} ${title !== null}`))).toEqual(
    new Set(['read true', 'private false']),
  );
  expect((await demo.api('/hosts')).items).toContainEqual(expect.objectContaining({ state: 'revoked' }));
});

test('the demo has 30 days of history', async () => {
  expect((await demo.api('/costs?groupBy=day')).groups.length).toBeGreaterThanOrEqual(30);
});

test('the demo has a run that waits for its wake-up, one that a hook stopped, and spend at three providers', async () => {
  const described = async (status) => JSON.stringify((await demo.api(`/sessions?status=${status}`)).items);
  await expect.poll(() => described('running')).toContain('Waiting for its wake-up');
  await expect.poll(() => described('interrupted')).toContain('A hook stopped the turn');
  expect((await demo.api('/costs?groupBy=provider')).groups.map(({ key }) => key)).toEqual(
    expect.arrayContaining(['firstParty', 'bedrock', 'vertex']),
  );
});

describe.skipIf(!found.chromium)('in the browser', () => {
  const rows = (page) => page.getByRole('main').locator('tbody tr');
  const bars = (page) => page.getByTestId('bars').locator('rect');

  test('the overview is marked as simulated, and opens on what needs attention', async () => {
    const page = await signIn(demo);
    await expect
      .poll(textOf(page.getByRole('region').first()))
      .toMatch(/^Needs attention.*Waiting.*Stuck.*Rate limited.*Retrying.*Failed/s);
    expect(await textOf(page.getByRole('banner'))()).toContain('Simulated data');
  });

  test('sessions with one cause are one row, which opens and is still open after Back', async () => {
    const page = await signIn(demo);
    const retrying = page.getByRole('region').first().getByRole('row').filter({ hasText: 'Retrying' });
    await retrying.getByRole('button', { name: '3 sessions in 3 projects' }).click();
    await expect.poll(() => retrying.count()).toBe(4);
    await page.waitForURL(/open=/);
    await retrying.getByRole('link').first().click();
    await page.waitForURL(/sessions/);
    await page.goBack();
    await expect.poll(() => retrying.count()).toBe(4);
  });

  test('an unknown ending leads from Health to its session, which is doubted there and in the list', async () => {
    const page = await signIn(demo);
    await page.goto('/health');
    const lastDay = page.waitForRequest((request) => {
      const from = new URL(request.url()).searchParams.get('from');
      return request.url().includes('/fleet-health') && Date.now() - Date.parse(from) < 26 * HOUR;
    });
    await page.getByLabel('Range').selectOption('Last 24 hours');
    expect(Date.now() - Date.parse(new URL((await lastDay).url()).searchParams.get('from'))).toBeGreaterThanOrEqual(
      24 * HOUR,
    );
    // The page shows a choice just before the address has it.
    await page.waitForURL(/days=24h/);
    await page.goBack();
    await expect
      .poll(textOf(page.getByRole('region', { name: 'Unknown to Runvigil' })))
      .toMatch(/Terminal reason\s+awaiting_review.*Message type\s+system\/review_requested.*CLI version\s+9\.0\.0/s);
    await page.getByRole('link', { name: 'awaiting_review' }).click();
    await expect.poll(textOf(page.getByTestId('session-status'))).toContain('Succeeded?');
    expect(await textOf(page.getByTestId('session-facts'))()).toMatch(/Provider\s+Anthropic API/);
    await page.getByRole('link', { name: 'Show the event' }).click();
    await page.waitForURL(/\?event=/);
    await page.getByRole('link', { name: '9.0.0' }).click();
    await expect.poll(textOf(rows(page))).toMatch(/^Succeeded\?.*The turn ended with awaiting_review/s);
  });

  test('a person accepts that a server was removed, which is audited, and undoes it', async () => {
    const page = await signIn(demo);
    const [lost, removed] = ['Lost servers', 'Removed on purpose'].map((name) =>
      textOf(page.getByRole('region', { name })),
    );
    await page.goto('/health?project=mobile-app');
    await expect.poll(lost).toMatch(/Missing\s+error-tracker\s+mac-mini-01.*\b1[012] d ago/s);
    await page.getByRole('button', { name: 'Accept…' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Accept' }).click();
    await expect.poll(removed).toMatch(/Removed\s+error-tracker/);
    expect(await lost()).toBe('');
    expect((await demo.api('/audit')).items.find(({ action }) => action === 'removal.accept').details).toEqual({
      server: 'error-tracker',
      project: 'mobile-app',
      hosts: ['mac-mini-01'],
    });
    page.once('dialog', (dialog) => dialog.accept());
    await page.getByRole('button', { name: /^Undo/ }).click();
    await expect.poll(lost).toContain('error-tracker');
  });

  test('an admin gives a job the schedule that its history suggests, and opens an execution', async () => {
    const page = await signIn(demo, { timezoneId: 'UTC' });
    await page.goto('/jobs');
    await page.getByRole('link', { name: 'backfill' }).click();
    await page.getByRole('button', { name: 'Schedule…' }).click();
    await page.getByRole('button', { name: 'Use this' }).click();
    await expect.poll(() => page.getByTestId('next-times').getByRole('listitem').count()).toBe(3);
    await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
    await expect.poll(textOf(page.getByRole('main'))).toMatch(/Next due\s+in .*0 \d+ \* \* \* \(UTC\)/s);
    await page.getByRole('region', { name: 'Executions' }).getByRole('link', { name: 'Failed' }).click();
    await expect.poll(textOf(page.getByRole('main'))).toMatch(/exited with status 3.*Sessions, in order\s+2/s);
  });

  test('filters and pages live in the URL, so Back works', async () => {
    const page = await signIn(demo);
    await page.goto('/sessions');
    await page.getByLabel('Project', { exact: true }).selectOption('data-pipeline');
    await expect
      .poll(async () => (await rows(page).allInnerTexts()).filter((row) => row.includes('data-pipeline')).length)
      .toBe(50);
    const isListed = (href) => async () => (await page.locator(`a[href="${href}"]`).count()) > 0;
    const onFirstPage = isListed(await rows(page).nth(25).getByRole('link').getAttribute('href'));
    await page.getByRole('button', { name: 'Older' }).click();
    await page.waitForURL(/project=data-pipeline&cursor=/);
    await expect.poll(onFirstPage).toBe(false);
    await page.goBack();
    await expect.poll(onFirstPage).toBe(true);
  });

  test('a lead goes from the chart to a project, a session and the export, and the figures agree', async () => {
    const page = await signIn(demo, { timezoneId: 'Asia/Kolkata' });
    await page.goto('/costs?days=7');
    await bars(page).first().click();
    await page.waitForURL(/\/costs\/sessions\?.*from=[\d-]+T18%3A30/);
    const project = new URL(page.url()).searchParams.get('project');
    const shown = await page.getByTestId('total').innerText();
    const exported = async (name) => {
      const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]);
      return fs.readFileSync(await download.path(), 'utf8');
    };
    const behind = JSON.parse(await exported('Export these sessions as JSON'));
    expect(shown).toContain(formatUsd(sum(behind.map((row) => row.cost_usd))));

    await rows(page).first().getByRole('link', { name: project }).click();
    await expect
      .poll(textOf(page.getByRole('main')))
      .toMatch(/Success rate\s+\d+%.*Cost per successful run\s+~?\$.*Month-end forecast\s+~\$/s);
    expect(await exported('Export the table as CSV')).toMatch(/^\ufeff"model","cost_usd",.*\r\n"claude-/);
    await page.getByRole('region', { name: 'Most expensive sessions' }).locator('[data-row-link]').first().click();
    await expect
      .poll(textOf(page.getByRole('region', { name: 'Context and cost by step' })))
      .toContain('Every step sends the whole context again');
  });

  test('a bar outlives a refresh and opens from the keyboard, and the links onward keep the range', async () => {
    const page = await signIn(demo, { timezoneId: 'Asia/Kolkata' });
    await page.clock.install();
    await page.goto('/costs?days=7');
    const bar = await bars(page).first().elementHandle();
    await bar.hover();
    await Promise.all([page.waitForResponse(/thenBy/), page.clock.fastForward(11_000)]);
    await page.mouse.move(0, 0);

    await page.getByRole('application').focus();
    const tooltip = textOf(page.locator('.recharts-tooltip-wrapper p').first());
    await expect.poll(tooltip).toContain('$');
    const first = await tooltip();
    await page.keyboard.press('ArrowRight');
    await expect.poll(tooltip).not.toBe(first);
    const [dollars] = (await tooltip()).match(/\$[\d.,]+/);
    expect(await bar.evaluate((element) => element.isConnected)).toBe(true);
    await page.keyboard.press('Enter');
    await expect.poll(textOf(page.getByTestId('total'))).toContain(dollars);

    const breadcrumb = page.getByRole('navigation', { name: 'Breadcrumb' }).getByRole('link');
    expect(await breadcrumb.getAttribute('href')).toBe('/costs?days=7');
    await rows(page).getByRole('link').first().click();
    await page.waitForURL(/\/costs\/projects\/[\w-]+\?days=7$/);
    await breadcrumb.click();
    await page.waitForURL('/costs?days=7');
  });

  test('a typed date is kept as typed, and a range that cannot be used is not replaced in silence', async () => {
    const page = await signIn(demo, { locale: 'en-US' });
    const main = textOf(page.getByRole('main'));
    await page.goto('/costs?start=2025-03-10&end=2025-06-30');
    await expect.poll(main).toContain('No spend');
    await page.getByLabel('First day').focus();
    await page.keyboard.type('010220');
    await expect.poll(main).toContain('Enter a whole date');
    await page.keyboard.type('26');
    await expect.poll(main).toContain('Enter an end that is after the start');
    await page.getByLabel('Last day').focus();
    await page.keyboard.type('02032026');
    await page.waitForURL('/costs?start=2026-01-02&end=2026-02-03');

    await page.goto('/costs?start=2026-02-30&end=2026-03-01');
    await expect.poll(main).toContain('The range in this link is not valid');
  });

  test('last night can be chosen by its times, in the viewer’s time zone', async () => {
    const page = await signIn(demo, { timezoneId: 'Asia/Kolkata' });
    await page.goto('/sessions');
    await rows(page).first().waitFor();
    await page.getByLabel('Time', { exact: true }).selectOption('Last 24 hours');
    await page.waitForURL(/from=/);
    const from = Date.parse(new URL(page.url()).searchParams.get('from'));
    expect(Math.round((Date.now() - from) / HOUR)).toBe(24);
    await page.getByLabel('Time', { exact: true }).selectOption('Other times');
    await page.getByLabel('From', { exact: true }).fill('2026-01-01T22:00');
    await page.getByLabel('To', { exact: true }).fill('2026-01-02T06:00');
    await page.waitForURL('/sessions?from=2026-01-01T16:30:00.000Z&to=2026-01-02T00:30:00.000Z');
  });

  test('an admin changes a price, sets a budget that fires, and renames the project', async () => {
    const page = await signIn(demo);
    const save = (name) => page.getByRole('dialog').getByRole('button', { name }).click();
    await page.goto('/settings/prices');
    await page.getByTitle('Price of claude-haiku-4-5').click();
    await page.getByLabel('Output').fill('50');
    await save('Save and reprice');
    await page.goto('/costs/projects/docs-site');
    await expect.poll(textOf(page.getByRole('main'))).toContain('but at list prices it is');
    await page.getByRole('button', { name: 'Budget…' }).click();
    await page.getByLabel('Monthly').fill('0.001');
    await save('Save');
    await page.getByRole('button', { name: 'Rename…' }).click();
    await page.getByLabel('New name').fill('handbook');
    await save('Rename');
    await page.waitForURL('/costs/projects/handbook');
    await expect
      .poll(async () => (await demo.api('/alerts?kind=budget')).items)
      .toMatchObject([{ state: 'firing', projects: ['handbook'] }]);
    // Other tests compare figures, which must not move under them.
    await expect.poll(async () => (await demo.api('/prices')).pendingSessions).toBe(0);
  });

  test('the choice of theme outlives a reload', async () => {
    const page = await signIn(demo);
    await expect.poll(textOf(page.getByRole('banner'))).toContain('Live');
    await page.getByRole('button', { name: /light and dark/ }).click();
    await page.reload();
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(13, 14, 16)');
  });

  /** Lists an address for every page in the source, so that a new page is checked too. */
  async function everyPage() {
    const first = async (path) => (await demo.api(path)).items[0];
    const job = (await demo.api('/jobs')).items.find(({ recent }) => recent.length > 1);
    const invitation = await demo.api('/invitations', {
      method: 'POST',
      json: { email: 'new@example.com', role: 'viewer' },
    });
    const times = 'from=2026-01-01T22:10:00Z&to=2099-01-01T06:00:00Z';
    const examples = {
      '/alerts/[id]': [`/alerts/${(await first('/alerts')).id}`],
      '/costs': ['/costs?days=24h'],
      '/costs/projects/[name]': [`/costs/projects/checkout?${times}`],
      '/costs/sessions': [`/costs/sessions?measure=carried&${times}`],
      '/executions/[id]': [`/executions/${job.recent[0].id}`],
      '/jobs/[project]/[name]': [`/jobs/${job.project}/${job.name}`],
      '/join/[token]': [new URL(invitation.url).pathname],
      '/sessions': [`/sessions?project=checkout&${times}`],
      '/sessions/[id]': [
        `/sessions/${(await first('/sessions?status=failed')).id}`,
        `/sessions/${(await first('/sessions?status=waiting')).id}`,
      ],
      '/settings/policy': ['/settings/policy?project=checkout'],
    };
    return fs
      .readdirSync('app', { recursive: true })
      .filter((file) => file.endsWith('page.tsx'))
      .map((file) => `/${file.replace(/\(\w+\)\//, '').replace(/\/?page\.tsx$/, '')}`)
      .flatMap((route) => examples[route] ?? route);
  }

  // The time zones and the locale differ from the server's, so text that it rendered with its own would be an error.
  test.each([
    ['light', 1440, 'every page', 'Asia/Kolkata', 'en-US', /^/],
    ['dark', 390, 'the main pages', 'America/Los_Angeles', 'de-DE', /^\/($|costs\?|sessions\/|jobs$|settings\/users)/],
  ])(
    'in %s and %i pixels wide, every page fits the window, and axe passes %s',
    async (colorScheme, width, _which, timezoneId, locale, audited) => {
      const options = { colorScheme, viewport: { width, height: 900 }, timezoneId, locale };
      const [member, stranger] = [await signIn(demo, options), await openPage(`${demo.url}/sign-in`, options)];
      for (const url of [...(await everyPage()), '/no-such-page']) {
        expect(url, 'a page with a parameter needs an example').not.toContain('[');
        const page = /^\/(sign-in|join)/.test(url) ? stranger : member;
        await page.goto(url);
        await expect.poll(() => page.getByRole('status', { name: 'Loading' }).count()).toBe(0);
        expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), url).toBeLessThanOrEqual(width);
        if (!audited.test(url)) continue;
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
        expect.soft(violations.map(({ id, nodes }) => `${url} ${id} ${nodes[0].html}`)).toEqual([]);
      }
    },
    400_000,
  );
});
