// Writes the status, cost and link of each recorded session as Markdown, for a CI job's summary.
import fs from 'node:fs';
import { sum } from '@/lib/base/collections';
import { formatMarkedUsd } from '@/lib/base/format';
import { MAX_LIST_LENGTH, OUTCOMES_PATH } from '@/lib/wire/limits';
import type { Outcomes } from '@/lib/wire/outcomes';
import type { Agent } from '../agent';
import type { Post } from '../delivery/post';
import { messageOf, warn } from '../errors';

export interface SummaryOptions {
  summary?: string;
}

const TIMEOUT_MS = 5000;

/** Names of tools and errors come from the session, and must not become links or markup. */
const escaped = (text: string): string => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|&~$@:.#]/g, '\\$&');

export function summaryOf({ sessions }: Outcomes): string {
  if (sessions.length === 0) return 'No Claude Code session was recorded.';
  const rows = sessions.map((session) => [
    `[${escaped(session.id.slice(0, 8))}](<${session.url}>)`,
    escaped([session.status.replace('_', ' '), session.note].filter(Boolean).join(': ')),
    escaped(formatMarkedUsd(session.costUsd, session)),
  ]);
  const total = formatMarkedUsd(sum(sessions.map(({ costUsd }) => costUsd)), {
    listCostUsd: sum(sessions.map(({ listCostUsd }) => listCostUsd)),
    estimated: sessions.some(({ estimated }) => estimated),
    unpriced: sessions.some(({ unpriced }) => unpriced),
  });
  return [
    ['Session', 'Status', 'Cost'],
    ['---', '---', '--:'],
    ...rows,
    ...(sessions.length > 1 ? [['Total', '', escaped(total)]] : []),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

async function fetchSummary(post: Post, sourceIds: string[]): Promise<string> {
  const body = { sourceIds: sourceIds.slice(0, MAX_LIST_LENGTH) };
  const { status, text } = await post(OUTCOMES_PATH, body, AbortSignal.timeout(TIMEOUT_MS));
  if (status !== 200) throw new Error(`HTTP ${status}`);
  return summaryOf(JSON.parse(text) as Outcomes);
}

/** Call this once everything is delivered. It only warns of an error, so that the command's exit status stands. */
export async function appendSummary({ post, sourceIds }: Agent, { summary: file }: SummaryOptions): Promise<void> {
  if (!file || !post) return;
  const text = await fetchSummary(post, sourceIds).catch((error: unknown) => {
    warn(`The server gave no summary: ${messageOf(error)}.`);
    return 'The server did not answer, so this run may not be recorded.';
  });
  await fs.promises
    .appendFile(file, `\n### Runvigil\n\n${text}\n`)
    .catch((error: unknown) => warn(`The summary could not be written: ${messageOf(error)}.`));
}
