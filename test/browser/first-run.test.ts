import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { openPage, signIn, textOf } from '../support/browser';
import { call, init, prompt, reply, result, toolResult } from '../support/messages';
import { executable, start, startServer } from '../support/processes';
import { firstToolResult, halves, replay } from '../support/recordings';
import { found } from '../support/scope';

describe.skipIf(!found.chromium)('a newcomer', () => {
  let server;
  beforeAll(async () => {
    server = await startServer();
  });

  const region = (page, name) => page.getByRole('region', { name });

  test('pastes the dashboard’s command, and sees the run go from running to succeeded with its tool output and cost', async () => {
    const empty = await startServer();
    const page = await openPage(empty.link);
    const command = await page.locator('[data-command]').first().innerText();
    await page.evaluate(() => Object.assign(window, { wasNeverReloaded: true }));

    const { stream } = replay('2.1.358/tools');
    firstToolResult(stream).content = 'the output of the first tool';
    const [head, tail] = halves(stream);
    const PATH = `${path.dirname(executable('claude', '#!/bin/sh\ncat\n'))}:${process.env.PATH}`;
    const terminal = start('sh', ['-c', command], { HOME: empty.home, PATH });
    terminal.write(head);
    await expect.poll(textOf(region(page, 'Live sessions'))).toMatch(/Running.*api.*Say hello/s);

    await page.getByRole('link', { name: /Say hello/ }).click();
    const status = textOf(page.getByTestId('session-status'));
    await expect.poll(status).toMatch(/^Running/);
    await page.getByRole('button', { name: /^Read/ }).first().click();
    await expect.poll(textOf(region(page, 'Transcript'))).toContain('the output of the first tool');

    await terminal.finish(tail);
    await expect.poll(status).toMatch(/^Succeeded/);
    await expect
      .poll(textOf(region(page, 'Transcript')))
      .toMatch(/the output of the first tool.*Failed.*Totals are now rounded.*Turn succeeded/s);
    expect(await textOf(page.getByRole('main'))()).toMatch(
      /Cost\s+\$0\.149\s+Duration.*Context\s+\d+.*claude-opus-5-6.*2\.1\.358/s,
    );
    expect([await page.evaluate(() => window.wasNeverReloaded), page.errors]).toEqual([true, []]);
  });

  test('who opens a run that is still starting is taken to its session', async () => {
    const { stream, id } = replay('2.1.358/retries');
    const agent = server.host()('run', '--project', 'slow-start', '--', 'cat');
    const page = await signIn(server);
    await page.getByRole('link', { name: /slow-start/ }).click();
    await expect.poll(textOf(page.getByTestId('session-status'))).toContain('Starting');
    await agent.finish(stream);
    await page.waitForURL(`/sessions/${id}`);
    await expect.poll(textOf(region(page, 'Transcript'))).toContain('Recovered.');
  });

  test('finds a session’s text shown as text, whatever it holds', async () => {
    const hostile = '<img src=x onerror="window.ran=true">';
    const session_id = 'odd/id %';
    const messages = [
      init(),
      prompt(hostile),
      call('t1', hostile),
      toolResult('t1', `\x1b[31m${hostile}`, { isError: true }),
      reply({ content: hostile }),
      result(),
    ];
    await server
      .host()('pipe', '--project', hostile)
      .finish(messages.map((message) => ({ ...message, session_id })));
    const page = await signIn(server);
    await page.getByRole('link', { name: `${hostile} ${hostile}` }).click();
    await expect.poll(textOf(page.getByTitle('Output'))).toBe(hostile);
    expect([await page.locator('main img').count(), await page.evaluate(() => window.ran)]).toEqual([0, undefined]);
  });

  test('sees a note about --host before making a command for other hosts, and can retire a host', async () => {
    await server.host({ RUNVIGIL_HOST_NAME: 'old-box' })('login').exited;
    const page = await signIn(server);
    await page.goto('/hosts');
    await page.getByRole('button', { name: 'Make the command' }).click();
    await expect
      .poll(textOf(region(page, 'Add hosts')))
      .toMatch(/--host.*RUNVIGIL_PUBLIC_URL.*--data-dir.*login --install/s);
    page.on('dialog', (dialog) => dialog.accept());
    await page.getByRole('button', { name: 'Retire old-box' }).click();
    await expect.poll(textOf(region(page, 'Reporting'))).not.toContain('old-box');
  });

  test('who signs out is shown the command for a new link, and it works', async () => {
    const page = await signIn(server);
    await page.getByRole('link', { name: 'Your account' }).click();
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.waitForURL('/sign-in');
    const { stdout } = await start('sh', ['-c', await page.locator('[data-command]').innerText()], {
      HOME: server.home,
    }).exited;
    await page.goto(stdout.trim());
    await expect.poll(textOf(page.getByRole('banner'))).toContain('Live');
  });

  test('sees a lost connection, keeps the data on screen, and sees it heal', async () => {
    await server.host()('pipe', '--project', 'before-the-break').finish(replay('2.1.358/retries').stream);
    const page = await signIn(server);
    const main = textOf(page.getByRole('main'));
    await expect.poll(main).toContain('before-the-break');
    await server.process.kill();
    await expect.poll(textOf(page.getByRole('banner'))).toContain('Reconnecting');
    expect(await main()).toContain('before-the-break');

    server = await startServer({
      dataDir: server.dataDir,
      home: server.home,
      args: ['--port', new URL(server.url).port],
    });
    await server.host()('pipe', '--project', 'after-the-break').finish(replay('2.1.358/retries').stream);
    await expect.poll(textOf(page.getByRole('banner'))).toContain('Live');
    await expect.poll(main).toContain('after-the-break');
  });
});
