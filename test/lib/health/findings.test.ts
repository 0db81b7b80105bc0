import { beforeEach, describe, expect, test } from 'vitest';
import { listPolicies } from '@/lib/health/store/policies';
import { savePolicy } from '@/lib/pipeline/save-policy';
import { listFindings } from '@/lib/views/health/findings';
import { previewPolicy } from '@/lib/views/health/policy-preview';
import { onOneDatabase } from '../../support/databases';
import { HOUR, importFiles, MINUTE, SECOND } from '../../support/feed';
import { call, init, result, toolResult } from '../../support/messages';
import { recording } from '../../support/recordings';
import { hostNamed, Timeline } from '../../support/timeline';

const servers = (statuses) => Object.entries(statuses).map(([name, status]) => ({ name, status }));
const USUAL = {
  tools: ['Task', 'Bash', 'Read', 'mcp__db__find', 'mcp__db__drop'],
  mcp_servers: servers({ db: 'connected' }),
  permissionMode: 'default',
  apiKeySource: 'none',
};
const withoutDb = (status) => ({ tools: ['Task', 'Bash', 'Read'], mcp_servers: status ? servers({ db: status }) : [] });

onOneDatabase((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });

  const findings = async (session) =>
    (await listFindings(context.db, { session, limit: 50 })).items
      .map(({ code, subject }) => `${code} ${subject}`)
      .sort();

  async function session(fields, place, ...more) {
    timeline.now += MINUTE;
    return (await timeline.finishedRun([init({ ...USUAL, ...fields }), ...more, result()], place)).id;
  }
  const look = (wait = 0) => timeline.at(timeline.now - timeline.start + wait);

  describe('MCP servers', () => {
    test.each([
      ['mcp-oneshot', ['server_failed broken', 'server_failed slow']],
      ['mcp-pending', ['server_failed broken']],
      ['mcp', ['server_closed tickets', 'server_failed broken']],
    ])('%s has the findings %j', async (name, expected) => {
      const { streams, id } = recording(`2.1.358/${name}`);
      await importFiles(context.db, streams);
      expect(await findings(id)).toEqual(expected);
    });

    test('pending and needs-auth are notes that raise nothing, and a call that succeeds overrules init', async () => {
      const mcp_servers = servers({
        'issue.tracker': 'failed',
        late: 'pending',
        unused: 'pending',
        mail: 'needs-auth',
      });
      const calls = ['issue_tracker', 'late'].flatMap((name) => [call(name, `mcp__${name}__find`), toolResult(name)]);
      expect(await findings(await session({ mcp_servers }, {}, ...calls))).toEqual([
        'server_needs_auth mail',
        'server_pending unused',
        'server_recovered issue.tracker',
      ]);
      expect(await look()).toEqual([]);
    });

    test('invalid entries and plugins that failed are findings', async () => {
      const id = await session({ mcp_server_errors: [{ name: 'typo' }], plugin_errors: [{ plugin: 'lint' }] });
      expect(await findings(id)).toEqual(['plugin_failed lint', 'server_misconfigured typo']);
    });

    test('a server that is down is one alert for its project, even if required, until a later init connects', async () => {
      await savePolicy(context.db, '', { requiredServers: ['db'], requiredTools: ['mcp__db__*'] }, timeline.now);
      await session(withoutDb('failed'));
      await session(withoutDb('failed'));
      expect(await look()).toMatchObject([{ kind: 'unhealthy', sessionIds: ['s1', 's2'] }]);
      await session(withoutDb('pending'));
      await look();
      expect(await look(MINUTE)).toHaveLength(1);
      await session();
      await look();
      expect(await look(10 * SECOND)).toEqual([]);
      expect(await findings('s1')).toContain('server_failed db');
    });

    test('a server that a live run has lost stays lost although another run connects to it', async () => {
      await timeline.run([
        init(USUAL),
        call('t1', 'mcp__db__find'),
        toolResult('t1', 'Connection closed', { isError: true }),
      ]);
      await session();
      await look();
      expect(await look(MINUTE)).toMatchObject([{ what: expect.stringContaining('closed its connection') }]);
    });

    test('a broken server that is taken out of the configuration closes after an hour', async () => {
      await session(withoutDb('failed'));
      await session(withoutDb());
      expect([(await look()).length, (await look(HOUR)).length]).toEqual([1, 0]);
    });

    test('another host’s good init leaves the broken host an hour to show the fault again', async () => {
      await session(withoutDb('failed'));
      await session({}, { host: hostNamed('other') });
      await look();
      expect([(await look(HOUR - 2 * MINUTE)).length, (await look(MINUTE)).length]).toEqual([1, 0]);
    });
  });

  describe('the policy', () => {
    test.each([
      [{ requiredServers: ['db', 'mail'] }, {}, ['server_required mail']],
      [
        { requiredServers: ['db'], requiredTools: ['mcp__db__find', 'mcp__*__drop'] },
        withoutDb('pending'),
        ['server_pending db'],
      ],
      [{ requiredServers: ['db'] }, withoutDb('needs-auth'), ['server_needs_auth db', 'server_required db']],
      [{ requiredServers: ['d?', 'mail-*'] }, {}, ['server_required mail-*']],
      [{ requiredServers: ['d*'] }, withoutDb('failed'), ['server_failed db', 'server_required db']],
      [{ requiredServers: ['d*'] }, { mcp_servers: servers({ db: 'disabled', docs: 'connected' }) }, []],
      [{ requiredTools: ['Agent', 'Re?d', 'Web*'] }, {}, ['tool_required Web*']],
      [{ forbiddenTools: ['mcp__*__drop', 'Ba'] }, {}, ['tool_forbidden mcp__db__drop']],
      [{ permissionModes: ['default'] }, { permissionMode: 'bypassPermissions' }, ['mode_forbidden bypassPermissions']],
      [{ models: ['claude-opus-5-6'] }, { model: 'us.anthropic.claude-opus-5-6-v1:0[1m]' }, []],
      [{ models: ['claude-sonnet-*'] }, {}, ['model_forbidden claude-opus-5-6']],
      [{ keySources: ['ANTHROPIC_API_KEY'] }, {}, ['key_source_forbidden none']],
      [{ version: '>=2.1.300 <2.2' }, {}, []],
      [{ version: '2.1.300' }, {}, ['version_forbidden 2.1.358']],
      [{ version: '2.1.300' }, { claude_code_version: undefined }, []],
    ])('%j against %j finds %j', async (policy, fields, expected) => {
      await savePolicy(context.db, '', policy, timeline.now);
      expect(await findings(await session(fields))).toEqual(expected);
    });

    test('the alert for a required glob ends when any server meets it', async () => {
      await savePolicy(context.db, '', { requiredServers: ['d*'] }, timeline.now);
      await session(withoutDb());
      expect(await look()).toMatchObject([{ what: expect.stringContaining('d* is required') }]);
      await session();
      await look();
      expect(await look(10 * SECOND)).toEqual([]);
    });

    test('what is forbidden counts in any turn', async () => {
      await savePolicy(context.db, '', { permissionModes: ['default'] }, timeline.now);
      expect(await findings(await session({ permissionMode: 'plan' }, {}, result(), init(USUAL)))).toEqual([
        'mode_forbidden plan',
      ]);
    });

    test('a project overrules the team field by field', async () => {
      await savePolicy(context.db, '', { forbiddenTools: ['Bash'], version: '1' }, timeline.now);
      await savePolicy(context.db, 'ops', { forbiddenTools: [] }, timeline.now);
      expect(await findings(await session({}, { project: 'ops' }))).toEqual(['version_forbidden 2.1.358']);
    });

    test('of two saves from one revision only one is stored, and a save with no revision always is', async () => {
      const save = (models, revision) => savePolicy(context.db, 'ops', { models }, timeline.now, revision);
      const stored = async () => (await listPolicies(context.db)).projects[0];
      const outcomes = await Promise.allSettled([save(['a'], 0), save(['b'], 0)]);
      expect(outcomes.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['stale_revision']);
      const { policy, revision } = await stored();
      expect(policy.models).toEqual([outcomes[0].reason ? 'b' : 'a']);

      await savePolicy(context.db, '', { version: '2' }, timeline.now);
      for (const _click of [1, 2]) await save(['c'], revision);
      await expect(save(['d'], revision)).rejects.toMatchObject({ code: 'stale_revision' });
      await save(['e']);
      expect((await stored()).policy).toEqual({ models: ['e'] });
    });

    test('the preview changes nothing, saving flags the same sessions, and only a live one raises an alert', async () => {
      const ended = await session({ permissionMode: 'plan' });
      await session();
      const live = await timeline.run([init({ ...USUAL, permissionMode: 'plan' })]);
      const policy = { permissionModes: ['default'] };
      const preview = await previewPolicy(context.db, '', policy, timeline.readContext);
      expect([preview.checked, preview.items.map((item) => item.session.id), await findings()]).toEqual([
        3,
        [live.id, ended],
        [],
      ]);
      await savePolicy(context.db, '', policy, timeline.now);
      expect([await findings(ended), await look()]).toMatchObject([
        ['mode_forbidden plan'],
        [{ sessionIds: [live.id] }],
      ]);
      await savePolicy(context.db, '', {}, timeline.now);
      await look();
      expect([await findings(), await look(10 * SECOND)]).toEqual([[], []]);
    });
  });

  describe('drift', () => {
    test.each([
      ['a server that is gone', withoutDb(), ['server_gone db']],
      ['a server that newly needs a sign-in', withoutDb('needs-auth'), ['server_gone db', 'server_needs_auth db']],
      ['a pending server', withoutDb('pending'), ['server_pending db']],
      ['a failed server', withoutDb('failed'), ['server_failed db']],
      [
        'tools that are gone',
        { tools: ['Task', 'Read', 'mcp__db__find'] },
        ['tool_gone Bash', 'tool_gone mcp__db__drop'],
      ],
      ['a tool that a new release lacks', { tools: USUAL.tools.slice(1), claude_code_version: '2.2.0' }, []],
    ])('after three usual sessions, %s', async (_what, fields, expected) => {
      for (const _ of [1, 2, 3]) await session();
      expect(await findings(await session(fields))).toEqual(expected);
    });

    test('two sessions do not set what is usual, and neither do another project’s', async () => {
      for (const project of ['a', 'a', 'b', 'b', 'b']) await session({}, { project });
      expect(await findings(await session(withoutDb(), { project: 'a' }))).toEqual([]);
    });

    test('a resume with fewer tools is drift with no history at all', async () => {
      const id = await session();
      await session({ tools: USUAL.tools.slice(0, -1) }, { id });
      expect(await findings(id)).toEqual(['tool_gone mcp__db__drop']);
    });

    test('a lasting change becomes the usual, which does not count as a recovery', async () => {
      for (const _ of [1, 2, 3]) await session();
      const ids = [await session(withoutDb()), await session(withoutDb())];
      await look();
      expect([await findings(ids[1]), await look(MINUTE)]).toMatchObject([[], [{ sessionIds: [ids[0]] }]]);
    });
  });
});
