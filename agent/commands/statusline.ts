import { text } from 'node:stream/consumers';
import { formatPercent, formatUsd } from '@/lib/base/format';
import { readStatusLine } from '@/lib/stream/status-line';
import { USAGE_PATH, type UsageReport } from '@/lib/wire/usage';
import { createPost } from '../delivery/post';
import { findConnection } from '../host/connection';
import { type Env, homeOf } from '../host/home';

/** Claude Code shows the line only when the command exits, so a server that is away must not hold it up for long. */
const TIMEOUT_MS = 1000;

const SHORT_NAMES = new Map([
  ['five_hour', '5 h'],
  ['seven_day', '7 d'],
]);

function lineOf({ totalUsd, windows }: UsageReport): string {
  const limits = windows.flatMap(({ name, utilization }) =>
    SHORT_NAMES.has(name) ? `${SHORT_NAMES.get(name)} ${formatPercent(utilization)}` : [],
  );
  return [...(totalUsd === undefined ? [] : [formatUsd(totalUsd)]), ...limits].join(' · ');
}

/** A failure prints nothing, because it would appear under the person's prompt. The next update reports again. */
export async function statusline(env: Env): Promise<void> {
  const report = readStatusLine(await text(process.stdin));
  if (!report) return;
  console.log(lineOf(report));
  try {
    await createPost(() => findConnection(homeOf(env), env))(USAGE_PATH, report, AbortSignal.timeout(TIMEOUT_MS));
  } catch {}
}
