import fs from 'node:fs';
import axe from 'axe-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { signIn, textOf } from '../support/browser';
import { nextUuid } from '../support/ids';
import {
  call,
  hookInput,
  init,
  inSession,
  prompt,
  reply,
  result,
  system,
  toolResult,
  typed,
  typingBegins,
} from '../support/messages';
import { QUESTIONS } from '../support/observers';
import { startServerOnAnyDatabase } from '../support/processes';
import { startEndpoint } from '../support/receiver';
import { replay } from '../support/recordings';
import { found } from '../support/scope';

describe.skipIf(!found.chromium)('a session’s page', () => {
  let server;
  beforeAll(async () => {
    server = await startServerOnAnyDatabase();
  });

  const list = (page) => page.getByRole('region', { name: 'Events' });
  const current = (page) => textOf(list(page).locator('[aria-current]'));
  const steps = (from, count) =>
    Array.from({ length: count }, (_, index) => reply({ content: `Step ${from + index}.` }));

  async function open(id, query = '') {
    await expect.poll(async () => (await server.request(`/api/v1/sessions/${id}`)).status).toBe(200);
    const page = await signIn(server);
    await page.goto(`/sessions/${id}${query}`);
    return page;
  }

  async function finished(id, messages) {
    const host = server.host();
    await host('pipe').finish(inSession(id, messages));
    // On a busy machine the agent may stop waiting, and leave the rest in its spool.
    await host('flush').exited;
    return open(id);
  }

  async function asking(tool, input, options) {
    const id = nextUuid();
    const exited = server
      .host()('hook')
      .finish(hookInput(id, tool, input));
    await server.becomes(id, 'waiting');
    const page = await signIn(server, options);
    await page.goto(`/sessions/${id}`);
    const decision = async () => JSON.parse((await exited).stdout).hookSpecificOutput.decision;
    return { page, panel: page.getByRole('region', { name: 'Request' }), decision };
  }

  test('on a phone, shows all of a request and what is hidden or missing in it, and allows it once that is accepted', async () => {
    const command = `echo \u202egnp.sh ghp_${'a1'.repeat(18)} ${'x'.repeat(200)}${'\n'.repeat(60)}reboot`;
    const input = { command, dangerouslyDisableSandbox: true };
    const { page, panel, decision } = await asking('Bash', input, { viewport: { width: 390, height: 800 } });
    await expect
      .poll(textOf(panel))
      .toMatch(/⟨U\+202E⟩gnp.sh \[redacted\].*reboot.*dangerouslyDisableSandbox.*hidden characters.*redacted or cut/s);
    await expect.poll(() => page.title()).toMatch(/\d waiting · /);
    expect(await panel.locator('pre').evaluate((pre) => pre.scrollHeight - pre.clientHeight)).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await panel.getByRole('button', { name: 'Deny' }).click({ trial: true });
    expect(await panel.getByRole('button', { name: 'Allow once' }).isDisabled()).toBe(true);
    await page.evaluate(axe.source);
    expect((await page.evaluate(() => window.axe.run('[aria-label=Request]'))).violations).toEqual([]);
    await panel.getByLabel('I accept').check();
    await panel.getByRole('button', { name: 'Allow once' }).click();
    expect(await decision()).toEqual({ behavior: 'allow', updatedInput: input });
    await expect.poll(() => panel.count()).toBe(0);
  });

  test('answers questions with choices and with typed text', async () => {
    const { panel, decision } = await asking('AskUserQuestion', QUESTIONS);
    await panel.getByLabel('staging').check();
    await panel.getByLabel('Another answer').first().fill('a copy');
    for (const label of ['lint', 'tests']) await panel.getByLabel(label).check();
    await panel.getByRole('button', { name: 'Send the answer' }).click();
    expect((await decision()).updatedInput.answers).toEqual({
      'Which database?': 'a copy',
      'Which checks?': 'lint, tests',
    });
  });

  test('is opened by a browser notification, and denies with a message', async () => {
    const page = await signIn(server);
    await page.addInitScript(() => {
      window.shown = [];
      window.Notification = class extends EventTarget {
        static permission = 'granted';
        static requestPermission = async () => 'granted';
        close() {
          window.shown = window.shown.filter((shown) => shown !== this);
        }
        constructor(title, { body }) {
          super();
          window.shown.push(Object.assign(this, { title, body }));
        }
      };
    });
    await page.goto('/account');
    await page.getByLabel('Notify me').check();
    await page.getByRole('link', { name: 'Overview' }).click();
    const exited = server
      .host()('hook')
      .finish(hookInput(nextUuid(), 'Bash', { command: 'make' }));
    await expect
      .poll(() => page.evaluate(() => window.shown.map(({ body }) => body)))
      .toEqual(['Asks for permission to use Bash']);
    await page.evaluate(() => window.shown[0].dispatchEvent(new Event('click')));
    await page.getByLabel('Message with a denial').fill('Not on production');
    await page.getByRole('button', { name: 'Deny' }).click();
    expect(JSON.parse((await exited).stdout).hookSpecificOutput.decision).toEqual({
      behavior: 'deny',
      message: 'Not on production',
    });
  });

  test('shows edits as red and green lines, and other tools in their own ways', async () => {
    const edit = { old_string: 'kept\nold line', new_string: 'kept\nnew line' };
    const inputs = {
      Edit: { file_path: 'a.ts', ...edit },
      MultiEdit: { edits: [edit, { old_string: 'gone', new_string: '' }] },
      Write: { file_path: 'b.ts', content: 'fresh\n' },
      TodoWrite: { todos: [{ content: 'Plan', status: 'completed' }] },
      mcp__db__find: { table: 'users' },
      Odd: { nested: { n: 1 } },
    };
    const page = await finished('tools', [
      init(),
      ...Object.entries(inputs).flatMap(([name, input]) => [call(name, name, input), toolResult(name, '{"rows":2}')]),
      result(),
    ]);
    for (const name of [/^Odd/, /^db · find/, /^TodoWrite 1 of 1 done/, /^Write/, /^MultiEdit/, /^Edit/])
      await list(page).getByRole('button', { name }).click();
    const lines = async (tag) => (await list(page).locator(tag).allTextContents()).join();
    expect([await lines('del'), await lines('ins')]).toEqual([
      '-old line,-old line,-gone',
      '+new line,+new line,+fresh',
    ]);
    await page.getByRole('button', { name: 'Go to the end' }).click();
    await expect.poll(textOf(list(page))).toMatch(/table\s+users\s+\{\n {2}"rows": 2.*"nested": \{\n/s);
    await page.evaluate(axe.source);
    expect(
      (await page.evaluate(() => window.axe.run())).violations.map(({ id, nodes }) => `${id} ${nodes[0].html}`),
    ).toEqual([]);
  });

  test('nests a subagent under its call, with its settled cost', async () => {
    const { stream, id } = replay('2.1.358/subagent');
    await server.host()('pipe').finish(stream);
    const page = await open(id);
    await page.getByRole('button', { name: /^Agent[^~]*\$0\.00181/ }).click();
    await expect
      .poll(textOf(list(page).locator('[data-depth="1"]')))
      .toMatch(
        /Survey the pricing module.*Read.*Bash.*Subagent’s answer\s+One function, total\(\), applies 20% VAT\.$/s,
      );
  });

  test('types text live, puts the final message in the same element, and follows the end until the reader scrolls up', async () => {
    const agent = server.host()('pipe');
    const write = (messages) => agent.write(inSession('typing', messages));
    write([init(), ...steps(0, 60), ...typingBegins('m1')]);
    const page = await open('typing');
    const draft = list(page).locator('[aria-busy]');
    let text = '';
    // The agent sends text only once it has learnt that somebody is watching.
    await expect
      .poll(() => {
        text += 'word ';
        write([typed('word ')]);
        return draft.count();
      })
      .toBe(1);
    write([typed('**bold** half')]);
    await expect.poll(textOf(draft)).toBe(`${text}bold`);
    const element = await draft.elementHandle();
    write([reply({ id: 'm1', content: `${text}**bold** halfway.` })]);
    await expect.poll(() => element.evaluate((row) => row.isConnected && row.textContent)).toBe(`${text}bold halfway.`);
    expect(await list(page).getByText('word').count()).toBe(1);

    await list(page).hover();
    await page.mouse.wheel(0, -900);
    await page.getByRole('button', { name: 'Follow' }).waitFor();
    const height = () => list(page).evaluate(({ scrollHeight }) => scrollHeight);
    const before = await height();
    write(steps(100, 40));
    await expect.poll(height).toBeGreaterThan(before + 1000);
    expect(await textOf(list(page))()).not.toContain('Step 139.');
    await page.getByRole('button', { name: 'Follow' }).click();
    write(steps(200, 1));
    await expect.poll(textOf(list(page))).toContain('Step 200.');

    write(steps(300, 400));
    await expect.poll(textOf(list(page))).toContain('Step 699.');
    await page.reload();
    await page.getByRole('button', { name: 'Go to the start' }).click();
    await expect.poll(textOf(list(page))).toContain('Step 0.');
    await page.getByRole('button', { name: 'Follow' }).click();
    await expect.poll(textOf(list(page))).toContain('Step 699.');
    await page.setViewportSize({ width: 1280, height: 1100 });
    const gapToEnd = () => list(page).evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight);
    await expect.poll(() => list(page).evaluate((box) => box.clientHeight)).toBeGreaterThan(700);
    await page.setViewportSize({ width: 1280, height: 720 });
    await expect.poll(gapToEnd).toBeLessThan(8);
    expect(page.errors).toEqual([]);
  });

  test('keeps HTML, script links, remote images and escapes inert, under a policy that would stop them too', async () => {
    const { url, requests } = await startEndpoint();
    const hostile = `<script>window.ran=1</script><img src="${url}" onerror="window.ran=1">\n\n![x](${url}) [run](javascript:window.ran=1) [data](data:text/html,x) [web](https://example.com) \x1b[2J\x07\u202eend ghp_${'a'.repeat(36)}`;
    const page = await finished('inert', [
      init(),
      reply({ content: hostile }),
      call('t1', 'Bash', { command: hostile }),
      toolResult('t1', hostile, { isError: true }),
      reply({ content: `${'>'.repeat(9000)} deep` }),
    ]);
    await expect
      .poll(textOf(list(page)))
      .toMatch(/<script>window.ran=1<\/script>.*\[image: x\] run data web \ufffd\ufffdend \[redacted\]/s);
    expect(
      await list(page)
        .locator('img, script, a[target]')
        .evaluateAll((all) => all.map(({ href }) => href)),
    ).toEqual(['https://example.com/']);

    page.allowErrors(/Content Security Policy/);
    const blocked = await page.evaluate(async (src) => {
      const violations = new Set();
      const both = new Promise((done) =>
        document.addEventListener(
          'securitypolicyviolation',
          (event) => violations.add(event.effectiveDirective).size === 2 && done(),
        ),
      );
      document.body.insertAdjacentHTML('beforeend', `<img src="${src}" onerror="window.ran=1">`);
      await both;
      return [...violations].sort();
    }, url);
    expect([blocked, await page.evaluate(() => window.ran), requests, page.errors]).toEqual([
      ['img-src', 'script-src-attr'],
      undefined,
      [],
      [],
    ]);
  });

  test('of thousands of events loads and draws only a few, and reaches the rest by error, search, filter, link and scrolling', async () => {
    const failing = [
      call('t1', 'Bash', { command: 'make release' }),
      toolResult('t1', `first line\n${'noise\n'.repeat(200)}No rule to make target`, { isError: true }),
    ];
    const page = await finished('long', [init(), ...steps(0, 2000), ...failing, ...steps(2000, 1000), result()]);
    await expect.poll(textOf(list(page))).toContain('Step 0.');
    expect(await list(page).getByRole('listitem').count()).toBeLessThan(50);
    expect(
      await page.evaluate(
        () =>
          new Set(
            performance.getEntriesByType('resource').flatMap(({ name }) => (name.includes('/events') ? name : [])),
          ).size,
      ),
    ).toBeLessThan(4);

    await page.getByRole('button', { name: /^Next error/ }).click();
    await expect.poll(current(page)).toContain('No rule to make target');
    await page.reload();
    await expect.poll(current(page)).toContain('No rule to make target');

    const scrolled = () =>
      list(page)
        .getByTitle('Output')
        .evaluate(({ scrollTop }) => scrollTop > 0);
    await expect.poll(scrolled).toBe(true);
    await page.getByLabel('Find in the session').fill('first line');
    await page.keyboard.press('Enter');
    await expect.poll(scrolled).toBe(false);

    await page.getByRole('button', { name: 'Go to the end' }).click();
    await expect.poll(textOf(list(page))).toContain('Step 2999.');
    await page.getByLabel('Find in the session').fill('step 2500.');
    await page.keyboard.press('Enter');
    await expect.poll(current(page)).toBe('Step 2500.');
    await page.getByLabel('Find in the session').fill('step');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    await expect.poll(current(page)).toBe('Step 2501.');

    await page.getByLabel('Find in the session').fill('step 777.');
    await page.keyboard.press('Enter');
    await expect.poll(current(page)).toBe('Step 777.');
    await list(page).hover();
    await expect
      .poll(async () => {
        await page.mouse.wheel(0, -400);
        return textOf(list(page))();
      })
      .toContain('Step 600.');

    await page.getByLabel('Tool', { exact: true }).selectOption('Bash');
    await expect.poll(() => list(page).getByRole('listitem').count()).toBe(1);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Download as JSON Lines' }).click(),
    ]);
    expect(
      fs
        .readFileSync(await download.path(), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toHaveLength(3004);
    expect(page.errors).toEqual([]);
  });

  test('is found from the palette, counts down to a retry, offers both ways to go on, and stops its run', async () => {
    const agent = server.host()('run', '--allow-control', '--', 'cat');
    const retry = system('api_retry', { attempt: 3, max_retries: 10, retry_delay_ms: 55_000, error_status: 529 });
    agent.write(
      inSession('stoppable', [
        init({ cwd: '/srv/my app' }),
        prompt('Tidy the zoo'),
        reply({ used: { input: 20_000 } }),
        reply({ used: { input: 115_000 } }),
        retry,
      ]),
    );
    await server.becomes('stoppable', 'retrying');
    const page = await signIn(server);
    await expect.poll(textOf(page.getByRole('banner'))).toContain('Live');
    await page.keyboard.press('Control+k');
    await page.keyboard.type('zoo');
    await page.getByRole('option', { name: /Tidy the zoo/ }).waitFor();
    await page.keyboard.press('Enter');

    const status = textOf(page.getByTestId('session-status'));
    await expect.poll(status).toMatch(/Retry 3 of 10 in \d+ s/);
    const first = await status();
    await expect.poll(status).not.toBe(first);
    expect(await textOf(page.getByRole('region', { name: 'Go on from here' }))()).toMatch(
      /cd '\/srv\/my app' && claude --resume stoppable.*save about 95k.*&& claude$/s,
    );

    await page.getByRole('button', { name: 'Stop…' }).click();
    await page.getByRole('button', { name: 'Stop the run' }).click();
    expect((await agent.exited).signal).toBe('SIGINT');
    await expect.poll(status).toMatch(/Interrupted\s+Stopped from the dashboard/);
    await expect.poll(textOf(page.getByRole('region', { name: 'Commands' }))).toMatch(/Stop\s+Done\s+Admin/);
  });

  test('says so in place of the events that retention has dropped', async () => {
    const page = await finished('dropped', [init(), ...steps(0, 1), result()]);
    // The server drops nothing that is under a day old, so its answers are changed on the way.
    const change = (url, fields) =>
      page.route(url, async (route) => route.fulfill({ json: { ...(await (await route.fetch()).json()), ...fields } }));
    const transcript = textOf(page.getByRole('region', { name: 'Transcript' }));
    await change('**/api/v1/sessions/dropped', { droppedUpTo: 9 });
    await page.reload();
    await expect.poll(transcript).toMatch(/earlier events have been dropped for their age.*Step 0\./s);
    await change('**/dropped/events?*', { items: [] });
    await page.reload();
    await expect.poll(transcript).toMatch(/^Transcript\s+This session’s events have been dropped[^\n]*$/);
    await page.unrouteAll({ behavior: 'ignoreErrors' });
  });

  describe('keeps the reader’s place', () => {
    const paragraphs = (count) => Array.from({ length: count }, (_, index) => `Paragraph ${index}.`).join('\n\n');
    const delegation = call('agent', 'Agent', { description: 'Survey', prompt: 'Look around' });
    const subagentCalls = (count) =>
      Array.from({ length: count }, (_, index) => [
        call(`t${index}`, 'Read', { file_path: `file-${index}.ts` }, { parent_tool_use_id: 'agent' }),
        toolResult(`t${index}`, 'ok', { parent_tool_use_id: 'agent' }),
      ]).flat();
    const frames = (page) =>
      page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

    async function find(page, text) {
      await page.getByLabel('Find in the session').fill(text);
      await page.keyboard.press('Enter');
    }

    /** Returns the line of the current match, if nothing covers or clips it. */
    const visibleMatch = (page) => () =>
      page.evaluate(() => {
        const [range] = CSS.highlights.get('current-match') ?? [];
        if (!range) return undefined;
        const { x, y, height } = range.getBoundingClientRect();
        const { data, parentElement } = range.startContainer;
        if (document.elementFromPoint(x + 1, y + height / 2) !== parentElement) return undefined;
        return data.split('\n')[data.slice(0, range.startOffset).split('\n').length - 1];
      });

    test('Find shows and marks each match, in a long answer, in an output and in a subagent’s answer', async () => {
      const page = await finished('finding', [
        init(),
        reply({ content: `${paragraphs(80)}\n\nAn early quokka.\n\n${paragraphs(3)}` }),
        call('log', 'Bash', { command: 'cat log' }),
        toolResult('log', ['one', 'two', 'three'].map((word) => `${'noise\n'.repeat(60)}wombat ${word}`).join('\n')),
        delegation,
        ...subagentCalls(300),
        toolResult('agent', `${paragraphs(40)}\n\nA late quokka.`),
        result(),
      ]);
      const count = textOf(page.getByRole('search'));
      await find(page, 'quokka');
      await expect.poll(visibleMatch(page)).toBe('An early quokka.');
      await page.keyboard.press('Enter');
      await expect.poll(visibleMatch(page)).toBe('A late quokka.');
      expect(await count()).toBe('2 of 2');

      await find(page, 'wombat');
      for (const [index, word] of ['one', 'two', 'three', 'one'].entries()) {
        await expect.poll(visibleMatch(page)).toBe(`wombat ${word}`);
        expect(await count()).toBe(`${(index % 3) + 1} of 3`);
        await page.keyboard.press('Enter');
      }
    });

    test('Find says when the server fails, and Enter tries again', async () => {
      const page = await finished('find-fails', [init(), ...steps(0, 3), result()]);
      let isFailing = true;
      await page.route('**/marks?q=*', (route) => (isFailing ? route.fulfill({ status: 500 }) : route.continue()));
      await find(page, 'step 1');
      await expect.poll(textOf(page.getByRole('search'))).toBe('The search failed. Press Enter to try again.');
      isFailing = false;
      // An Enter may still join a request that is about to fail.
      await expect.poll(() => page.keyboard.press('Enter').then(textOf(page.getByRole('search')))).toBe('1 of 1');
      await expect.poll(visibleMatch(page)).toBe('Step 1.');
    });

    test('a subagent that finishes stays open, and its rows stay where they are', async () => {
      const agent = server.host()('pipe');
      agent.write(inSession('delegating', [init(), delegation, ...subagentCalls(60)]));
      const page = await open('delegating');
      await list(page).getByText('file-59.ts').waitFor();
      await list(page).hover();
      await page.mouse.wheel(0, -500);
      await expect.poll(() => list(page).getByText('file-59.ts').count()).toBe(0);
      const row = list(page).getByText('file-30.ts');
      const offset = async () => (await topOf(row)) - (await topOf(list(page)));
      const height = () => list(page).evaluate(({ scrollHeight }) => scrollHeight);
      const [before, heightBefore] = [await offset(), await height()];
      await agent.finish(inSession('delegating', [toolResult('agent', 'All read.'), ...steps(0, 5), result()]));
      await expect.poll(height).toBeGreaterThan(heightBefore + 150);
      expect(await offset()).toBe(before);
    });

    test('below a long subagent its answer shows, and scrolling up through it reaches its call', async () => {
      const page = await finished('below', [
        init(),
        delegation,
        ...subagentCalls(300),
        toolResult('agent', 'All read.'),
        ...steps(0, 30),
        result(),
      ]);
      const { items } = await server.api('/sessions/below/marks?q=Step 0.');
      await page.goto(`/sessions/below?event=${items[0].key}`);
      await expect.poll(textOf(list(page))).toMatch(/file-299.*Subagent’s answer\s+All read\.\s+Step 0\./s);

      await page.route('**/events?*before=*', (route) => route.fulfill({ status: 500 }));
      await list(page).hover();
      const scrollUp = async () => {
        await page.mouse.wheel(0, -1500);
        return textOf(list(page))();
      };
      await expect.poll(scrollUp).toContain('The earlier events could not be loaded.');
      await page.unrouteAll();
      await page.getByRole('button', { name: 'Try again' }).click();
      await expect.poll(scrollUp).toMatch(/^Agent.*file-0\.ts/s);
    });

    test('one small step up is not undone by a reply that types, and the reply outlasts its killed run', async () => {
      const agent = server.host()('run', '--', 'sh', '-c', 'echo $$ >&2; exec cat');
      const write = (messages) => agent.write(inSession('killed', messages));
      write([init(), ...steps(0, 60), ...typingBegins('m1')]);
      const page = await open('killed');
      const draft = list(page).locator('[aria-busy]');
      const type = async () => {
        write([typed('word\n\n')]);
        return (await textOf(draft)()).length;
      };
      await expect.poll(type).toBeGreaterThan(0);
      await list(page).hover();
      const follow = page.getByRole('button', { name: 'Follow' });
      const belowView = () => list(page).evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight);
      for (const stepUp of [() => list(page).press('ArrowUp'), () => page.mouse.wheel(0, -4)]) {
        await stepUp();
        await follow.waitFor();
        await expect.poll(() => type().then(belowView)).toBeGreaterThan(100);
        await follow.click();
        await expect.poll(belowView).toBeLessThan(2);
        await list(page).hover();
      }

      process.kill(Number.parseInt(agent.stderr(), 10), 'SIGKILL');
      await expect
        .poll(textOf(list(page)))
        .toMatch(/word\s+The run ended before this was finished.*Killed by SIGKILL/s);
    });

    test('the status line of a failed run leads to what ended it, as often as it is clicked', async () => {
      const page = await finished('failed', [
        init(),
        call('t1', 'Bash', { command: 'grep x' }),
        toolResult('t1', 'harmless', { isError: true }),
        ...steps(0, 250),
        result({ subtype: 'error_max_turns', is_error: true }),
      ]);
      for (const _time of [1, 2]) {
        await page.getByTestId('session-status').getByRole('link', { name: 'Show the event' }).click();
        await expect.poll(current(page)).toContain('Turn failed');
        await frames(page);
        await list(page).hover();
        await page.mouse.wheel(0, -2000);
        await expect.poll(current(page)).toBe('');
      }
    });

    test('on a phone, Next error shows the call from its heading to its last line', async () => {
      const page = await finished('phone', [
        init(),
        ...steps(0, 30),
        call('t1', 'Bash', { command: 'make release\n'.repeat(20), description: 'Build it' }),
        toolResult('t1', `${'noise\n'.repeat(200)}No rule`, { isError: true }),
        ...steps(30, 30),
        result(),
      ]);
      await page.setViewportSize({ width: 390, height: 664 });
      await page.getByRole('button', { name: /^Next error/ }).click();
      await expect.poll(current(page)).toContain('No rule');
      const isWhole = async () => {
        const [row, box] = [await list(page).locator('[aria-current]').boundingBox(), await list(page).boundingBox()];
        return row.y >= Math.max(0, box.y) && row.y + row.height <= Math.min(664, box.y + box.height);
      };
      await expect.poll(isWhole).toBe(true);
      const output = list(page).locator('[aria-current] pre').last();
      expect(await output.evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight)).toBeLessThan(2);
    });
  });

  describe('the Message dialog', () => {
    async function writing(id, text, script = 'cat') {
      const agent = server.host()('run', '--allow-control', '--', 'sh', '-c', script, '--input-format=stream-json');
      agent.write(inSession(id, [init(), reply(), result()]));
      const page = await open(id);
      await page.getByRole('button', { name: 'Message…' }).click();
      const dialog = page.getByRole('dialog');
      const field = dialog.getByLabel('Message', { exact: true });
      await field.fill(text);
      const states = async () => (await server.api(`/sessions/${id}/commands`)).items.map(({ state }) => state);
      return { agent, page, dialog, field, states };
    }

    test('sends one message, although it is sent twice and again after its response was lost', async () => {
      const { agent, page, dialog, states } = await writing('once', 'Only once');
      await page.route('**/commands', async (route) => {
        await route.fetch();
        await route.abort();
      });
      await page.keyboard.press('Control+Enter');
      await page.keyboard.press('Control+Enter');
      await dialog.getByRole('alert').waitFor();
      await page.unrouteAll({ behavior: 'wait' });
      await dialog.getByRole('button', { name: 'Send' }).click();
      await dialog.waitFor({ state: 'detached' });
      await expect.poll(states).toEqual(['done']);
      expect((await agent.finish()).stdout.match(/Only once/g)).toHaveLength(1);
    });

    test('keeps its text when it is closed, and when the run ends', async () => {
      const { agent, page, dialog, field } = await writing('ending', 'Half a thought');
      await page.keyboard.press('Escape');
      await page.getByRole('button', { name: 'Message…' }).click();
      await agent.finish();
      await expect.poll(textOf(dialog.getByRole('alert'))).toContain('The run has ended');
      expect(await field.inputValue()).toBe('Half a thought');
      expect(await dialog.getByRole('button', { name: 'Send' }).isDisabled()).toBe(true);
    });

    test('keeps its text when the run changes topic, and can send it to the new session', async () => {
      const { agent, page, dialog } = await writing('old-topic', 'Still wanted');
      agent.write(inSession('new-topic', [init(), result()]));
      await dialog.getByRole('button', { name: 'Send to the new session' }).click();
      await page.waitForURL('**/sessions/new-topic');
      await expect.poll(textOf(list(page))).toMatch(/Message from the dashboard.*Still wanted/s);
    });

    test('shows a message that was not delivered, and sends it again once the session is resumed', async () => {
      const { agent, page, dialog } = await writing('undelivered', 'Too late', 'cat; echo closed; sleep 600');
      agent.finish();
      await expect.poll(agent.stdout).toContain('closed');
      await page.keyboard.press('Control+Enter');
      await expect.poll(textOf(page.getByRole('region', { name: 'Commands' }))).toMatch(/input was closed.*Too late/s);

      const resumed = server.host()('run', '--allow-control', '--', 'sh', '-c', 'cat', '--input-format=stream-json');
      resumed.write(inSession('undelivered', [init()]));
      await page.getByRole('button', { name: 'Send again…' }).click();
      await dialog.getByRole('button', { name: 'Send' }).click();
      await expect.poll(resumed.stdout).toContain('Too late');
    });
  });
});
