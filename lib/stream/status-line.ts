import type { UsageReport } from '@/lib/wire/usage';
import { amount, dollars, epochSeconds, fields, name, parseJson, sessionIdOf } from './raw';

const MAX_WINDOWS = 10;

/** Reads the JSON that Claude Code gives its status line's command. Returns undefined if it names no session. */
export function readStatusLine(json: string): UsageReport | undefined {
  const input = fields(parseJson(json));
  const sessionId = sessionIdOf(input);
  const windows = Object.entries(fields(input.rate_limits)).flatMap(([key, value]) => {
    const [window, percent, resetsAt] = [
      name(key),
      amount(fields(value).used_percentage, 1000),
      epochSeconds(fields(value).resets_at),
    ];
    return window && percent !== undefined && resetsAt ? { name: window, utilization: percent / 100, resetsAt } : [];
  });
  return sessionId
    ? { sessionId, totalUsd: dollars(fields(input.cost).total_cost_usd), windows: windows.slice(0, MAX_WINDOWS) }
    : undefined;
}
