import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { startServer } from '../../support/processes';
import { startReceiver } from '../../support/receiver';
import { halves, ndjson, replay } from '../../support/recordings';
import { scratch } from '../../support/scope';

let server;
beforeAll(async () => {
  server = await startServer();
});

function save(folder, name, content) {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, Array.isArray(content) ? ndjson(content) : content);
  return file;
}

test('import reads folders, globs and gzip, and sums up', async () => {
  const runs = [replay('2.1.358/tools'), replay('2.1.358/retries')];
  const folder = scratch();
  save(folder, 'deep/er/run', gzipSync(`banner\n${ndjson(runs[0].stream)}`));
  save(folder, 'deep/notes.txt', 'Not a log.');
  save(folder, 'run [2].jsonl', runs[1].stream);
  const { code, stdout } = await server.host()('import', path.join(folder, 'deep'), path.join(folder, '*.jsonl'))
    .exited;
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^Imported \d+ events of 2 sessions from 2 files\. Skipped 1 line .* Found no events in 1 file\.\n$/,
  );
  for (const { id, billed } of runs) expect((await server.api(`/sessions/${id}`)).costUsd).toBe(billed.costUsd);
});

test('import names each file that it could not use, fails, and still sends the rest', async () => {
  const { stream, id } = replay('2.1.358/tools');
  const host = server.host();
  save(host.home, 'prose.txt', 'The module applies VAT.\n');
  save(host.home, 'cut.gz', gzipSync(ndjson(replay('2.1.358/tools').stream)).subarray(0, 900));
  save(host.home, 'good.jsonl', stream);
  const { code, stderr } = await host('import', 'prose.txt', 'missing.jsonl', 'cut.gz', 'good.jsonl').exited;
  expect(code).toBe(1);
  for (const name of ['prose.txt', 'missing.jsonl', 'cut.gz']) expect(stderr).toContain(`runvigil: ${name}: `);
  expect((await server.api(`/sessions/${id}`)).status).toBe('succeeded');
});

test('import gives up at once on a refused token', async () => {
  const file = save(scratch(), 'run.jsonl', replay('2.1.358/tools').stream);
  expect(await server.host({ RUNVIGIL_TOKEN: 'wrong' })('import', file).exited).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^runvigil: .*token.*\n$/),
  });
});

test('import sits out a short outage', async () => {
  let refusals = 2;
  const receiver = await startReceiver((response) => refusals-- > 0 && response.writeHead(503).end());
  const { stream } = replay('2.1.358/retries');
  expect((await receiver.host()('import', save(scratch(), 'run.jsonl', stream)).exited).code).toBe(0);
  expect(receiver.events()).toHaveLength(stream.length);
});

test('a dry run prints what a real one sends, and sends nothing', async () => {
  const receiver = await startReceiver();
  const host = receiver.host();
  const file = save(host.home, 'run.jsonl', replay('2.1.358/tools').stream);
  const printed = JSON.parse((await host('import', '--dry-run', file).exited).stdout);
  expect(receiver.batches).toEqual([]);
  await host('import', file).exited;
  expect(receiver.batches).toEqual([{ ...printed, sentAt: expect.any(Number) }]);
});

test('with no path, watch follows Claude Code’s transcripts, subagents included, without their text', async () => {
  const { transcripts, id, billed } = replay('2.1.358/subagent');
  const config = scratch();
  server.host({ CLAUDE_CONFIG_DIR: config })('watch');
  const printed = replay('2.1.358/retries');
  save(config, `projects/-srv-acme-api/${id}/tool-results/log.txt`, printed.stream);
  save(config, `projects/-srv-acme-api/${id}.jsonl`, transcripts[0]);
  save(config, `projects/-srv-acme-api/${id}/subagents/agent-1.jsonl`, transcripts[1]);
  await expect
    .poll(() => server.api(`/sessions/${id}`))
    .toMatchObject({ status: 'succeeded', toolCalls: 3, costUsd: billed.costUsd, title: null });
  expect((await server.request(`/api/v1/sessions/${printed.id}`)).status).toBe(404);
  expect((await server.api(`/sessions/${id}/events`)).items.filter(({ content }) => content)).toEqual([]);
});

test('two watchers that share a home, one of them killed and started again, count everything once', async () => {
  const { stream, id, billed } = replay('2.1.358/tools');
  const [head, tail] = halves(stream);
  const folder = scratch();
  const host = server.host();
  const [killed] = [host('watch', folder), host('watch', folder)];
  const log = save(folder, 'job.log', head);
  await server.becomes(id, 'running');
  await killed.kill();
  fs.appendFileSync(log, ndjson(tail));
  const restarted = host('watch', folder);
  expect(await server.becomes(id, 'succeeded')).toMatchObject({
    toolCalls: 5,
    costUsd: billed.costUsd,
    runs: [{ turns: 1 }],
  });
  await expect.poll(restarted.stderr).toContain('Watching');
  restarted.child.kill('SIGTERM');
  expect((await restarted.exited).code).toBe(0);
});
