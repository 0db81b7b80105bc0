import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Random } from '@/cli/demo/random';
import { npm } from '@/scripts/npm.js';
import { DAY, MINUTE } from '../support/feed';
import { start, startServer } from '../support/processes';
import { ndjson } from '../support/recordings';
import { scratch } from '../support/scope';

const VERSION = '20.0.24';
const TIME_ZONE = 'Asia/Kolkata';
const MODELS = [
  'claude-opus-4-5-20251101',
  'claude-opus-4-1-20250805',
  'claude-sonnet-4-6',
  'claude-haiku-4-5-20251001',
];

/** Each response is three rows, of which only the last has its final output. */
function transcript(random, sessionId, startedAt, { model, isSidechain = false, ...terms }) {
  return Array.from({ length: random.between(2, 30) }, (_, step) => {
    const [short, long] = [random.between(0, 9000), random.between(0, 1) * random.between(0, 9000)];
    const usage = {
      input_tokens: random.between(1, 50),
      cache_read_input_tokens: step * 5000,
      cache_creation_input_tokens: short + long,
      cache_creation: { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long },
      ...terms,
    };
    const [id, requestId] = [`msg_${random.hex(24)}`, `req_${random.hex(24)}`];
    const timestamp = new Date(startedAt + step * 3 * MINUTE).toISOString();
    const common = {
      type: 'assistant',
      sessionId,
      requestId,
      timestamp,
      isSidechain,
      cwd: '/srv/app',
      version: '2.1.358',
    };
    return [1, 1, random.between(2, 3000)].map((output_tokens) => ({
      ...common,
      uuid: random.uuid(),
      message: {
        id,
        model,
        role: 'assistant',
        content: [{ type: 'text', text: 'ok' }],
        usage: { ...usage, output_tokens },
      },
    }));
  }).flat();
}

let program;
beforeAll(async () => {
  const folder = scratch();
  await npm(folder, 'install', '--prefix', folder, `ccusage@${VERSION}`);
  program = path.join(folder, 'node_modules/.bin/ccusage');
});

/** Both tools' days for the same folder of transcripts. */
async function daysOfBoth(count, termsOf) {
  const random = new Random('ccusage');
  const CLAUDE_CONFIG_DIR = scratch();
  const write = (file, rows) => {
    fs.mkdirSync(path.dirname(path.join(CLAUDE_CONFIG_DIR, 'projects/-srv-app', file)), { recursive: true });
    fs.writeFileSync(path.join(CLAUDE_CONFIG_DIR, 'projects/-srv-app', file), ndjson(rows));
  };
  for (let index = 0; index < count; index++) {
    const [id, forkId, startedAt] = [random.uuid(), random.uuid(), Date.UTC(2026, 10) + random.between(0, 30 * DAY)];
    const rows = transcript(random, id, startedAt, termsOf(random));
    write(`${id}.jsonl`, rows);
    if (index % 4 === 1)
      write(
        `${id}/subagents/agent-a.jsonl`,
        transcript(random, id, startedAt, { ...termsOf(random), isSidechain: true }),
      );
    if (index % 5 === 1)
      write(`${forkId}.jsonl`, [
        ...rows.map((row) => ({ ...row, sessionId: forkId })),
        ...transcript(random, forkId, startedAt + DAY, termsOf(random)),
      ]);
  }
  const server = await startServer();
  expect((await server.host()('import', CLAUDE_CONFIG_DIR).exited).code).toBe(0);
  const { stdout } = await start(program, ['claude', 'daily', '--offline', '--json', '--timezone', TIME_ZONE], {
    CLAUDE_CONFIG_DIR,
  }).exited;
  return {
    ours: (await server.api(`/costs?groupBy=day&timeZone=${TIME_ZONE}`)).groups.map(({ key, tokens, listCostUsd }) => ({
      key,
      tokens,
      usd: listCostUsd,
    })),
    theirs: JSON.parse(stdout).daily.map((day) => ({
      key: day.date,
      tokens: {
        input: day.inputTokens,
        output: day.outputTokens,
        cacheRead: day.cacheReadTokens,
        cacheWrite: day.cacheCreationTokens,
      },
      usd: day.totalCost,
    })),
  };
}

const toTheMicroDollar = (days) => days.map((day) => ({ ...day, usd: expect.closeTo(day.usd, 6) }));

test('every day’s tokens and dollars agree, over 200 sessions with subagents and forks', async () => {
  const { ours, theirs } = await daysOfBoth(200, (random) => ({ model: random.pick(MODELS) }));
  expect(ours.length).toBeGreaterThanOrEqual(30);
  expect(ours).toEqual(toTheMicroDollar(theirs));
});

test.each([
  ['a model that it does not know', { model: 'claude-opus-5-6' }, 'lower'],
  ['US-only inference', { model: 'claude-opus-4-6', inference_geo: 'us' }, 'lower'],
  ['web searches', { model: 'claude-opus-4-6', server_tool_use: { web_search_requests: 1 } }, 'lower'],
  ['a long prompt on Sonnet 4.5', { model: 'claude-sonnet-4-5', cache_read_input_tokens: 300_000 }, 'higher'],
])('with %s the tokens agree, and ccusage’s dollars differ as docs/costs.md says', async (_what, terms, direction) => {
  const { ours, theirs } = await daysOfBoth(1, () => terms);
  expect([theirs[0].tokens, Math.sign(theirs[0].usd - ours[0].usd)]).toEqual([
    ours[0].tokens,
    direction === 'lower' ? -1 : 1,
  ]);
});
