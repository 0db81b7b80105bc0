import { beforeAll, describe, expect, test, vi } from 'vitest';
import { openPage, signIn, textOf } from '../support/browser';
import { call, init, inSession, prompt, result, row, total } from '../support/messages';
import { join, PASSWORD } from '../support/people';
import { startServerOnAnyDatabase } from '../support/processes';
import { found } from '../support/scope';

describe.skipIf(!found.chromium)('a team', () => {
  let server;
  beforeAll(async () => {
    server = await startServerOnAnyDatabase();
    await server
      .host()('pipe', '--project', 'api')
      .finish([
        init(),
        prompt('Fix the canary'),
        call('t1', 'Bash', { command: 'canary' }),
        result({ is_error: true, result: 'The canary died' }),
      ]);
    await vi.waitUntil(async () => (await server.api('/alerts')).items.length > 0, 30_000);
  });

  const click = (page, name) => page.getByRole('button', { name, exact: true }).click();
  async function enter(page, email, password = PASSWORD) {
    await page.getByLabel('Email address').fill(email);
    await page.getByLabel('Password').fill(password);
    await click(page, 'Sign in');
  }
  const openSignIn = async () => {
    const page = await openPage(`${server.url}/sign-in`);
    await page.waitForLoadState('networkidle');
    return page;
  };

  test('an admin invites a colleague, who joins by the link, and is signed out at once when removed', async () => {
    const admin = await signIn(server);
    await admin.goto('/settings/users');
    await expect.poll(textOf(admin.getByRole('main'))).toContain('Printed link');
    await click(admin, 'Invite…');
    await admin.getByLabel('Email address').fill('colleague@example.com');
    await click(admin, 'Make the link');
    const link = await admin.locator('dialog [data-command]').innerText();
    await click(admin, 'Close');

    const page = await openPage(link);
    await page.waitForLoadState('networkidle');
    await page.getByLabel('Your name').fill('Colleague');
    await page.getByLabel('Password').fill(PASSWORD);
    await click(page, 'Join');
    await expect.poll(textOf(page.getByRole('main'))).toContain('Fix the canary');
    expect(await textOf(page.getByRole('banner'))()).not.toContain('Settings');

    admin.on('dialog', (dialog) => dialog.accept());
    await click(admin, 'Remove Colleague');
    await page.waitForURL('/sign-in');
    await page.goto(link);
    expect(await textOf(page.getByRole('main'))()).toContain('has been used');
    await admin.getByRole('link', { name: 'Audit log' }).click();
    await expect
      .poll(textOf(admin.getByRole('main')))
      .toMatch(/Removed a user\s*colleague@example\.com.*Joined.*Made an invitation/s);
    expect([admin.errors, page.errors]).toEqual([[], []]);
  });

  test('a member enrols a laptop, finds its session under Mine, and shares it with an admin who could not read it', async () => {
    const { email } = await join(server, 'member');
    const page = await openSignIn();
    await enter(page, email);
    await page.getByRole('link', { name: 'Mine' }).click();
    await page.getByRole('link', { name: 'Enrol your laptop' }).click();
    await click(page, 'Enrol a machine…');
    await click(page, 'Make the command');
    const [token] = /rvi_[\w-]+/.exec(await page.locator('dialog [data-command]').first().innerText());
    await server
      .host({ RUNVIGIL_TOKEN: token })('pipe', '--project', 'api', '--content', 'full')
      .finish(inSession('own', [row(prompt('Plan my holiday'))]));

    const admin = await signIn(server);
    await admin.goto('/sessions/own');
    await expect.poll(textOf(admin.getByRole('main'))).toContain('This session is private to Someone');
    await page.goto('/mine');
    await page.getByRole('link', { name: 'Plan my holiday' }).click();
    await click(page, 'Share…');
    await page.getByRole('radio', { name: /^Shared for reading The/ }).check();
    await click(page, 'Save');
    await expect.poll(textOf(admin.getByRole('region', { name: 'Transcript' }))).toContain('Plan my holiday');
    expect([admin.errors, page.errors]).toEqual([[], []]);
  });

  test('a member sees that a password is wrong, and signs in with the right one', async () => {
    const { email } = await join(server, 'member');
    const page = await openSignIn();
    await enter(page, email, 'wrong');
    await expect.poll(textOf(page.getByRole('main').getByRole('alert'))).toContain('password is wrong');
    await enter(page, email);
    await page.getByRole('link', { name: 'Alerts' }).click();
    await expect.poll(textOf(page.getByRole('main'))).toMatch(/canary.*Acknowledge/s);
  });

  test('a viewer sees status and cost on every page, with no content, no actions and no refused request', async () => {
    const { email } = await join(server, 'viewer');
    const page = await openSignIn();
    const refused = [];
    page.on('response', (response) => response.status() >= 400 && refused.push(response.url()));
    await enter(page, email);
    await page.waitForURL('/');
    const alert = (await server.api('/alerts')).items[0].id;
    for (const [route, shown] of [
      ['/sessions', 'Failed'],
      ['/sessions/s1', /Failed.*Cost.*Your role shows status and cost/s],
      ['/alerts', 'Ended in an error'],
      [`/alerts/${alert}`, 'No channel'],
      ['/costs/projects/api', /\$0\.0/],
      ['/hosts', 'Last contact'],
      ['/settings/users', 'Failed'],
    ]) {
      await page.goto(route);
      await expect.poll(textOf(page.getByRole('main'))).toMatch(shown);
      expect(await page.content()).not.toContain('canary');
      expect(await page.locator('main button').allInnerTexts()).not.toContainEqual(
        expect.stringMatching(/Acknowledge|Silence|Budget|Rename|Retire|Purge|command/),
      );
    }
    expect([refused, page.errors]).toEqual([[], []]);
  });

  test('a member who is made a viewer loses the transcript that they have open', async () => {
    const { id, email } = await join(server, 'member');
    const page = await openSignIn();
    await enter(page, email);
    await page.waitForURL('/');
    await page.goto('/sessions/s1');
    await expect.poll(textOf(page.getByRole('region', { name: 'Transcript' }))).toContain('canary');
    await server.request(`/api/v1/users/${id}`, { method: 'PATCH', json: { role: 'viewer' } });
    await page.getByText('Your role shows status and cost').waitFor();
    expect(await page.content()).not.toContain('canary');
  });

  test('an admin limits a member to one project, whose open page then loses the other', async () => {
    await server
      .host()('pipe', '--project', 'docs')
      .finish(inSession('guide', [init(), prompt('Write the guide'), result()]));
    const { email } = await join(server, 'member');
    const page = await openSignIn();
    await enter(page, email);
    await page.waitForURL('/');
    await page.goto('/sessions');
    const main = textOf(page.getByRole('main'));
    await expect.poll(main).toContain('Fix the canary');

    const admin = await signIn(server);
    await admin.goto('/settings/users');
    const row = admin.getByRole('row').filter({ hasText: email });
    await row.getByRole('button', { name: 'Projects…' }).click();
    await admin.getByRole('combobox', { name: 'Projects' }).selectOption('Only some');
    await admin.getByLabel('Access to docs').selectOption('Member');
    await click(admin, 'Save');
    await expect.poll(textOf(row)).toContain('Limited to: docs');

    await expect.poll(main).toMatch(/^(?!.*canary).*Write the guide/s);
    await page.goto('/sessions/s1');
    await expect.poll(main).toContain('no session');
  });

  test('a link to a renamed project’s costs leads to its new name, with the same range', async () => {
    await server
      .host()('pipe', '--project', 'before')
      .finish(inSession('renamed', [init(), result()]));
    await server.request('/api/v1/projects/before', { method: 'PATCH', json: { name: 'after' } });
    const page = await signIn(server);
    await page.goto('/costs/projects/before?days=7');
    await page.waitForURL('/costs/projects/after?days=7');
  });

  test('the sessions behind “Others” in the cost chart add up to it', async () => {
    const dollars = [1, 2, 10, 11, 12, 13, 14, 15, 16, 17];
    const modelUsage = Object.fromEntries(dollars.map((costUSD) => [`model-${costUSD}`, total({ costUSD })]));
    await server
      .host()('pipe', '--project', 'models')
      .finish(inSession('models', [init(), result({ modelUsage, total_cost_usd: 111 })]));
    const page = await signIn(server);
    await page.goto('/costs/projects/models?days=7');
    await page.getByTestId('bars').locator('[fill*=other]').click();
    await expect.poll(textOf(page.getByTestId('total'))).toContain('$3.00');
    expect(await textOf(page.getByRole('table'))()).toContain('$3.00');
    await page.getByRole('button', { name: /Others/ }).click();
    await expect.poll(textOf(page.getByTestId('total'))).toContain('$111.00');
  });

  test('a role changes only once the admin has confirmed it', async () => {
    const { id } = await join(server, 'viewer');
    const saved = async () => (await server.api('/users')).items.find((user) => user.id === id);
    const page = await signIn(server);
    await page.goto('/settings/users');
    const menu = page.getByRole('row', { name: (await saved()).email }).getByRole('combobox');
    await menu.selectOption('admin');
    await click(page, 'Cancel');
    expect([await menu.inputValue(), (await saved()).role]).toEqual(['viewer', 'viewer']);
    await menu.selectOption('member');
    await click(page, 'Change the role');
    await expect.poll(() => menu.inputValue()).toBe('member');
  });

  test('a form that is submitted twice, with a slow server, makes one token', async () => {
    const page = await signIn(server);
    await page.goto('/settings/tokens');
    const held = [];
    await page.route('/api/v1/tokens', (route) => held.push(route));
    await page.locator('main [aria-haspopup=dialog]').first().click();
    await page.getByLabel('Name', { exact: true }).fill('Once');
    await page.locator('dialog form').evaluate((form) => [form.requestSubmit(), form.requestSubmit()]);
    await expect.poll(() => held.length).toBeGreaterThan(0);
    await page.keyboard.press('Enter');
    await held[0].continue();
    await page.locator('dialog [data-command]').first().waitFor();
    expect(held).toHaveLength(1);
  });

  test('the second click of a double click does not undo the first', async () => {
    const path = '/projects/api/jobs/twice';
    await server.api(path, { method: 'PUT', json: {} });
    const page = await signIn(server);
    await page.goto('/jobs/api/twice');
    await click(page, 'Pause');
    await page.getByRole('button', { name: 'Resume', disabled: false }).dispatchEvent('click', { detail: 2 });
    await page.reload();
    await page.getByRole('button', { name: 'Resume' }).waitFor();
    expect(await server.api(path)).toMatchObject({ paused: true });
  });

  test('a failure is a sentence that says what to do, beside its field if it has one', async () => {
    const page = await signIn(server);
    await page.goto('/costs/projects/api');
    await click(page, 'Budget…');
    const zone = page.getByLabel('Time zone');
    const said = textOf(page.getByRole('dialog').getByRole('alert'));
    await zone.fill('Mars');
    await click(page, 'Save');
    await expect.poll(said).toBe('This must be an IANA name such as Europe/Berlin.');
    expect(await zone.evaluate((input) => [input.ariaInvalid, input.matches(':focus')])).toEqual(['true', true]);

    for (const [answer, sentence] of [
      [(route) => route.abort(), 'The server cannot be reached. Check your connection, and try again.'],
      [(route) => route.fulfill({ status: 502, body: '<h1>Bad gateway</h1>' }), 'Try again in a moment.'],
    ]) {
      await page.route('**/budget', answer);
      await click(page, 'Save');
      await expect.poll(said).toContain(sentence);
      expect(await zone.inputValue()).toBe('Mars');
    }
  });

  test('the palette keeps every letter that follows Ctrl K, and gives the focus back', async () => {
    const page = await signIn(server);
    await expect.poll(textOf(page.getByRole('banner'))).toContain('Live');
    await page.getByRole('link', { name: 'Sessions', exact: true }).focus();
    const focusedAtOnce = await page.evaluate(() => {
      document.dispatchEvent(new KeyboardEvent('keydown', { key: 'k', ctrlKey: true }));
      return document.activeElement.ariaLabel;
    });
    expect(focusedAtOnce).toBe('Search');
    await page.keyboard.press('Control+k');
    await expect.poll(textOf(page.locator(':focus'))).toBe('Sessions');
  });

  test('an admin purges a session, and its open page loses the text', async () => {
    const messages = [init(), prompt('Feed the parrot'), result()];
    await server.host()('pipe', '--project', 'web').finish(inSession('purged', messages));
    await server.becomes('purged', 'succeeded');
    const page = await signIn(server);
    await page.goto('/sessions/purged');
    const main = textOf(page.getByRole('main'));
    await expect.poll(textOf(page.getByRole('region', { name: 'Transcript' }))).toContain('parrot');
    await click(page, 'Purge…');
    await click(page, 'Purge for good');
    await expect.poll(main).toContain('An admin purged');
    await expect.poll(main).not.toContain('parrot');
  });
});
