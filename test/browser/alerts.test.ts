import { beforeAll, describe, expect, test } from 'vitest';
import { signIn, textOf } from '../support/browser';
import { call, init, result, toolResult } from '../support/messages';
import { startServerOnAnyDatabase } from '../support/processes';
import { startEndpoint } from '../support/receiver';
import { found } from '../support/scope';

describe.skipIf(!found.chromium)('whoever is on call', () => {
  let server;
  beforeAll(async () => {
    server = await startServerOnAnyDatabase({ env: { RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS: '1' } });
  });

  const region = (page, name) => page.getByRole('region', { name });
  const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();

  test('adds a channel, and follows a stuck run to its alert, the acknowledgement and the resolution', async () => {
    const { url, requests } = await startEndpoint();
    const page = await signIn(server);
    await page.goto('/settings/channels');
    await press(page, 'Add a channel');
    await page.getByLabel('Type').selectOption('webhook');
    await page.getByLabel('Address').fill(url);
    await page.getByLabel('Wait for more').fill('0');
    await press(page, 'Save');
    await press(page, 'Test Webhook');
    await expect.poll(textOf(region(page, 'Where alerts go'))).toContain('Working');

    const agent = server.host()('pipe', '--project', 'shop');
    agent.write([init(), call('t1', 'Bash', { command: 'npm run e2e', timeout: 1000 })]);
    await page.getByRole('link', { name: 'Alert rules' }).click();
    await press(page, 'Edit Stuck');
    await page.getByLabel('Grace').fill('0');
    await press(page, 'Save');
    await expect.poll(() => page.title()).toBe('(1) Alert rules · Runvigil');

    await page.getByRole('link', { name: /^Alerts/ }).click();
    await expect.poll(() => page.title()).toBe('(1) Alerts · Runvigil');
    await page.getByRole('link', { name: /Stuck.*npm run e2e/ }).click();
    await expect.poll(textOf(region(page, 'Deliveries'))).toMatch(/Sent.*Webhook.*HTTP 200/s);
    await page.getByRole('link', { name: 'Open the event' }).click();
    await expect.poll(textOf(page.locator('main [aria-current]'))).toContain('$ npm run e2e');
    await page.goBack();

    const state = textOf(page.getByTestId('alert-state'));
    await press(page, 'Acknowledge');
    await expect.poll(state).toMatch(/^Acknowledged/);
    await expect.poll(() => page.title()).toBe('Alert · Runvigil');
    await agent.finish([toolResult('t1'), result()]);
    await expect.poll(state).toMatch(/^Resolved/);
    await expect
      .poll(() => requests.map(({ body }) => body.type))
      .toEqual(['alert.test', 'alert.firing', 'alert.resolved']);
    expect(page.errors).toEqual([]);
  });

  test('edits a channel without undoing another edit, and is told that a new port cleared its token', async () => {
    const [first, second] = [await startEndpoint(), await startEndpoint()];
    const json = { name: 'Phones', type: 'ntfy', url: first.url, token: 'tk', kinds: ['quota'] };
    const { id } = await server.api('/channels', { method: 'POST', json });
    const page = await signIn(server);
    await page.goto('/settings/channels');
    await press(page, 'Edit Phones');
    await server.api(`/channels/${id}`, { method: 'PATCH', json: { minSeverity: 'critical' } });
    await page.getByLabel('Topic').fill(second.url);
    await page.getByLabel('Escalate after').fill('15');
    await press(page, 'Save');
    await expect
      .poll(textOf(page.getByRole('main')))
      .toMatch(/access token was cleared.*from critical up, once unacknowledged for 15 min/s);
  });

  test('is refused a save over another tab’s policy, and merges the two with nothing typed lost', async () => {
    const page = await signIn(server);
    const field = (label) => page.getByLabel(label, { exact: true });
    await page.goto('/settings/policy?project=tabs');
    await page.getByLabel('As the team: Forbidden tools').uncheck();
    await field('Forbidden tools').fill('WebFetch');
    await server.api('/policy?project=tabs', { method: 'PUT', json: { models: ['claude-*'] } });
    await press(page, 'Save');
    await expect.poll(textOf(page.getByRole('main'))).toMatch(/Allowed models: now claude-\*.*were not saved/s);
    expect(await field('Forbidden tools').inputValue()).toBe('WebFetch');
    await press(page, 'Merge the changes');
    await press(page, 'Save');
    await expect.poll(textOf(page.getByRole('main'))).toContain('Saved');
    expect((await server.api('/policy')).projects.find(({ project }) => project === 'tabs').policy).toEqual({
      forbiddenTools: ['WebFetch'],
      models: ['claude-*'],
    });
  });

  test('sees whom a policy would flag, saves it, finds the lost server, and silences its alert', async () => {
    const run = (session_id) =>
      server
        .host()('pipe', '--project', 'api')
        .finish([init({ session_id }), result({ session_id })]);
    await run('before');
    const page = await signIn(server);
    await page.goto('/settings/policy?project=api');
    await page.getByLabel('As the team: Required MCP servers').uncheck();
    await page.getByLabel('Required MCP servers', { exact: true }).fill('tickets');
    await expect.poll(textOf(region(page, 'It would flag'))).toContain('MCP server tickets is required');
    expect((await server.api('/findings')).items).toEqual([]);
    await press(page, 'Save');
    await expect.poll(textOf(page.getByRole('main'))).toContain('Saved');

    await run('after');
    await page.goto('/health');
    await expect.poll(textOf(region(page, 'Lost servers'))).toMatch(/Missing\s+tickets.*api\s+2\.1\.358/s);
    await page.goto('/alerts?project=api');
    await press(page, 'Silence…');
    await press(page.getByRole('dialog'), 'Silence');
    await expect.poll(textOf(region(page, 'Open'))).toMatch(/Silenced.*Unhealthy/s);
    expect(await textOf(region(page, 'Silences'))()).toContain('All alerts in api');
  });
});
