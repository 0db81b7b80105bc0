// Finds what is wrong with a job's latest executions. The alert rules decide which of it is worth an alert.
import { MINUTE } from '@/lib/base/time';
import { type ExecutionReason, hasFailed } from './execution';
import type { Expectation } from './settings';
import { median, percentile } from './statistics';
import type { Execution } from './store/read-executions';

type Found =
  | { code: 'execution_failed'; reason: ExecutionReason }
  | { code: 'no_output'; expect: Expectation; isCi: boolean }
  | { code: 'costlier' | 'slower' | 'failing'; recent: number; usual: number };

/** `executionId` and `at` are the latest execution that has ended, and its end. */
export type JobProblem = Found & { executionId: string; at: number };

declare module '@/db/json' {
  interface JsonTypes {
    jobProblems: JobProblem[];
  }
}

/** The problems are found among this many of the latest executions. */
export const HISTORY_LENGTH = 30;

/** A CI attempt looks as if it had ended between two of its steps, so its next step is awaited for this long. */
export const NEXT_CI_STEP_MS = 2 * MINUTE;

const FEWEST_IN_BASELINE = 10;
export const RECENT_SUCCESSES = 3;
export const RECENT_ENDS = 5;

/** A smaller rise is not worth anyone's time, however large its factor. */
const SMALLEST_RISE = { costlier: 0.1, slower: MINUTE };

export const durationOf = ({ startedAt, endedAt }: Execution): number =>
  Math.max(0, (endedAt ?? startedAt) - startedAt);

function hasProduced({ output }: Execution, expect: Expectation): boolean {
  if (expect === 'pull_request') return output.pullRequests.length > 0;
  return output.commits > 0 || (expect === 'change' && output.filesChanged + output.pullRequests.length > 0);
}

/** Every recent value must be above nine in ten of the earlier ones, so that one odd execution counts for nothing. */
function riseIn(code: 'costlier' | 'slower', values: number[]): Found[] {
  const [latest, baseline] = [values.slice(0, RECENT_SUCCESSES), values.slice(RECENT_SUCCESSES)];
  if (baseline.length < FEWEST_IN_BASELINE || Math.min(...latest) <= (percentile(baseline, 0.9) ?? 0)) return [];
  const [recent = 0, usual = 0] = [median(latest), median(baseline)];
  return recent - usual >= SMALLEST_RISE[code] ? [{ code, recent, usual }] : [];
}

function riseInFailures(ended: Execution[]): Found[] {
  const [latest, baseline] = [ended.slice(0, RECENT_ENDS), ended.slice(RECENT_ENDS)];
  const rateOf = (some: Execution[]): number => some.filter(hasFailed).length / some.length;
  const [recent, usual] = [rateOf(latest), rateOf(baseline)];
  return baseline.length >= FEWEST_IN_BASELINE && recent > 0.5 && usual <= 0.2
    ? [{ code: 'failing', recent, usual }]
    : [];
}

function problemOfLast(last: Execution, expect: Expectation | null): Found[] {
  // A session that ended badly has an alert of its own.
  if (hasFailed(last) && last.reason && !last.hasSessionAlert)
    return [{ code: 'execution_failed', reason: last.reason }];
  return last.status === 'succeeded' && expect && last.isOutputKnown && !hasProduced(last, expect)
    ? [{ code: 'no_output', expect, isCi: last.ciUrl !== null }]
    : [];
}

/** `history` is newest first. An execution that is running, or that a person stopped, says nothing about the job. */
export function problemsOf(history: Execution[], expect: Expectation | null): JobProblem[] {
  const ended = history.filter(({ status }) => status !== 'running' && status !== 'interrupted');
  const [last] = ended;
  if (!last) return [];
  const succeeded = ended.filter(({ status }) => status === 'succeeded');
  return [
    ...problemOfLast(last, expect),
    ...riseIn(
      'costlier',
      succeeded.map(({ costUsd }) => costUsd),
    ),
    ...riseIn('slower', succeeded.map(durationOf)),
    ...riseInFailures(ended),
  ].map((found) => ({ ...found, executionId: last.id, at: last.endedAt ?? last.startedAt }));
}
