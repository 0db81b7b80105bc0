import { expect, test } from 'vitest';
import { toIso } from '@/lib/base/time';
import { RECOUNTED_UP_TO } from '@/lib/pipeline/stages/session-rows';
import { everyPage } from '@/lib/query/paging';
import { listPullRequestCosts, pullRequestCostSchema } from '@/lib/views/output/pull-requests';
import { loadOutputReport, outputReportSchema } from '@/lib/views/output/report';
import { listSessions } from '@/lib/views/sessions/list';
import { loadOverview } from '@/lib/views/sessions/overview';
import { onOneDatabase } from '@/test/support/databases';
import { allSessions, DAY, deliver, fileOf, importFiles, liveSource, readContextAt, T0 } from '@/test/support/feed';
import { nextUuid } from '@/test/support/ids';
import { call, init, inSession, reply, result, row, toolResult } from '@/test/support/messages';
import { recording } from '@/test/support/recordings';

const { stream, transcripts } = recording('2.1.358/delivers');
const [transcript] = transcripts;
const linkTo = (number) => `https://github.com/acme/api/pull/${number}`;
const DELIVERED = { commits: 1, filesChanged: 2, linesAdded: 2, linesRemoved: 1, pullRequests: [{ url: linkTo(42) }] };
const NOTHING = { commits: 0, filesChanged: 0, linesAdded: 0, linesRemoved: 0, pullRequests: [] };
const ALWAYS = { timeZone: 'UTC' };

function git(gitOperation) {
  const id = nextUuid();
  const used = { input: 0, output: 0 };
  return [call(id, 'Bash', {}, { used }), toolResult(id, 'ok', { tool_use_result: { gitOperation } })];
}
const commit = (branch, kind = 'committed') => git({ commit: { branch, kind } });
const open = (number) => git({ pr: { url: linkTo(number), action: 'created' } });

/** A million input tokens of the default model cost $4. */
function session(id, daysAgo, dollars, steps, ending = result()) {
  const messages = [init(), ...steps, reply({ used: { input: dollars * 250_000, output: 0 } }), ending];
  return inSession(id, messages).map((message) => ({ ...message, timestamp: toIso(T0 - daysAgo * DAY) }));
}

/** The file as an agent from before output sent it. */
function asOlderAgent(part) {
  const isNew = (field) => ['produced', 'reportsOutput', 'closing', 'exitCode'].includes(field);
  return JSON.parse(JSON.stringify(part, (field, value) => (isNew(field) ? undefined : value)));
}

onOneDatabase((context) => {
  const outputs = async () => Object.fromEntries((await allSessions(context.db)).map(({ id, output }) => [id, output]));
  const found = async (filter) =>
    (await listSessions(context.db, { ...filter, limit: 50 }, readContextAt())).items.map(({ id }) => id).sort();

  test.each([
    ['its stream', [stream]],
    ['its transcript', [transcript]],
    ['both, twice', [stream, transcript, stream, transcript]],
    ['both, the transcript first', [transcript, stream]],
  ])('a run’s output counts once from %s, with no content', async (_, files) => {
    await importFiles(context.db, files, { content: 'none' });
    expect(Object.values(await outputs())).toEqual([DELIVERED]);
  });

  test('events that arrive one by one in reverse give the same output', async () => {
    const { source, events } = fileOf(stream.filter(({ type }) => type !== 'system'));
    for (const event of events.toReversed()) await deliver(context.db, [{ source, events: [event] }]);
    expect(Object.values(await outputs())).toEqual([DELIVERED]);
  });

  test.each([['before'], ['after']])('a fork that arrives %s its parent has only its own output', async (order) => {
    const more = commit('other').map((message) => ({ ...row(message), timestamp: '2027-01-01T00:00:00Z' }));
    const fork = inSession('fork', [...transcript.filter(({ message }) => message), ...more]);
    await importFiles(context.db, order === 'before' ? [fork, transcript] : [transcript, fork]);
    expect(await outputs()).toEqual({ [stream[0].session_id]: DELIVERED, fork: { ...NOTHING, commits: 1 } });
  });

  test.each([[false], [true]])('a transcript’s patch corrects a stream’s estimate (first: %s)', async (isFirst) => {
    const input = { file_path: '/a.js', old_string: 'a', new_string: 'b', replace_all: true };
    const [edit, done] = [call('c1', 'Edit', input), toolResult('c1')];
    const toolUseResult = { filePath: '/a.js', structuredPatch: [{ lines: ['-a', '+b', ' c', '-a', '+b'] }] };
    const files = [
      [init(), edit, done, result()],
      [row(edit), row({ ...done, toolUseResult })],
    ];
    await importFiles(context.db, isFirst ? files.toReversed() : files);
    expect((await outputs()).s1).toEqual({ ...NOTHING, filesChanged: 1, linesAdded: 2, linesRemoved: 2 });
  });

  test('a long live session’s output grows with each edit, and takes a commit and a correction', async () => {
    const edit = (id, file) => call(id, 'Edit', { file_path: file, old_string: 'a', new_string: 'b\nc' });
    const edits = (...pairs) => pairs.flatMap(([id, file]) => [edit(id, file), toolResult(id)]);
    const source = liveSource(context.db);
    const after = async (messages) => {
      await source.write(messages);
      return (await outputs()).s1;
    };
    const sums = (filesChanged, count) => ({ ...NOTHING, filesChanged, linesAdded: 2 * count, linesRemoved: count });
    await source.write([init(), ...Array.from({ length: RECOUNTED_UP_TO }, () => reply()), ...edits(['c1', '/a.js'])]);

    expect(await after(edits(['c2', '/a.js']))).toEqual(sums(1, 2));
    expect(await after(edits(['c3', '/b.js'], ['c4', '/b.js'], ['c5', '/a.js']))).toEqual(sums(2, 5));
    const last = edits(['c6', '/c.js']);
    expect(await after(last)).toEqual(sums(3, 6));
    expect(await after([toolResult('c6')])).toEqual(sums(3, 6));
    expect(await after(commit('a'))).toEqual({ ...sums(3, 6), commits: 1 });

    const toolUseResult = { filePath: '/c.js', structuredPatch: [{ lines: ['-a', '+b', '+c', '-a', '+b', '+c'] }] };
    await importFiles(context.db, [[row(last[0]), row({ ...last[1], toolUseResult })]]);
    expect((await outputs()).s1).toEqual({ ...sums(3, 7), commits: 1 });
  });

  test('an amend counts only in a session with no other commit', async () => {
    await importFiles(context.db, [
      session('both', 0, 1, [...commit('a'), ...commit('a', 'amended'), ...commit('a')]),
      session('amend', 0, 1, [...commit('a', 'amended'), ...commit('a', 'amended')]),
    ]);
    expect(await outputs()).toMatchObject({ both: { commits: 2 }, amend: { commits: 1 } });
  });

  test('an older agent’s session is not said to have produced nothing, and gains output when imported again', async () => {
    const withoutKeys = stream.map(({ uuid: _uuid, ...message }) => message);
    const older = asOlderAgent(fileOf(withoutKeys));
    await deliver(context.db, [older]);
    const [before] = await allSessions(context.db);
    expect((await loadOutputReport(context.db, ALWAYS)).withoutOutput.costUsd).toBe(0);
    await importFiles(context.db, [withoutKeys]);
    expect(await allSessions(context.db)).toEqual([{ ...before, output: DELIVERED }]);
  });

  test('a link that is not http or https is dropped at ingest, and the event is kept', async () => {
    const part = JSON.parse(JSON.stringify(fileOf(stream)).replaceAll(linkTo(42), 'javascript:alert(1)'));
    expect((await deliver(context.db, [part])).receipt.rejected).toEqual([]);
    expect(Object.values(await outputs())).toEqual([{ ...DELIVERED, pullRequests: [] }]);
  });

  test('a pull request costs what all its sessions did, and a reused branch goes to the latest one', async () => {
    await importFiles(context.db, [
      session('drafts', 11, 1, commit('fix')),
      session('opens', 10, 2, [...commit('fix'), ...open(1)]),
      session('continues', 5, 4, commit('fix')),
      session('two', 4, 16, [...commit('fix'), ...open(2), ...commit('docs'), ...open(3)]),
      session('later', 3, 32, commit('fix')),
      session('unrelated', 3, 64, commit('main')),
    ]);
    await importFiles(context.db, [session('elsewhere', 3, 128, commit('fix'))], { project: 'other' });
    const costs = async (scope) => {
      const all = [];
      for await (const items of everyPage((page) => listPullRequestCosts(context.db, { ...scope, ...page, limit: 1 })))
        all.push(...items);
      expect(all.map((item) => pullRequestCostSchema.parse(item))).toEqual(all);
      return all.map(({ url, sessions, costUsd }) => [url, sessions, costUsd]);
    };
    expect(await costs(ALWAYS)).toEqual([
      [linkTo(2), 2, 40],
      [linkTo(3), 1, 8],
      [linkTo(1), 3, 7],
    ]);
    expect(await costs({ ...ALWAYS, to: T0 - 9 * DAY })).toEqual([[linkTo(1), 3, 7]]);
    expect(await found({ pullRequest: linkTo(1) })).toEqual(['continues', 'drafts', 'opens']);
  });

  test('the report sums each project’s output, and the spend of successes that had none', async () => {
    await importFiles(context.db, [
      session('two', 1, 1, [...commit('a'), ...open(1), ...open(2)]),
      session('again', 1, 2, [...commit('a'), ...open(1)]),
      session('old', 9, 4, commit('a')),
      session('nothing', 1, 8, []),
      session('failed', 1, 16, [], result({ is_error: true })),
    ]);
    const report = await loadOutputReport(context.db, { ...ALWAYS, from: T0 - 7 * DAY });
    const sums = { ...NOTHING, commits: 2, pullRequests: 2 };
    expect(report).toMatchObject({
      total: sums,
      projects: [{ project: 'api', ...sums }],
      withoutOutput: { costUsd: 8 },
    });
    expect(outputReportSchema.parse(report)).toEqual(report);
  });

  test('doubtful sessions can be listed, and the overview counts those of the last day', async () => {
    const failing = (id) => [call(id, 'Bash'), toolResult(id, 'Exit code 2', { isError: true })];
    await importFiles(context.db, [
      session('old', 2, 1, failing('a')),
      session('recent', 0, 1, failing('b')),
      session('sound', 0, 1, []),
    ]);
    expect([await found({ doubtful: true }), await found({ doubtful: false })]).toEqual([['old', 'recent'], ['sound']]);
    expect((await loadOverview(context.db, readContextAt())).doubtful).toBe(1);
  });
});
