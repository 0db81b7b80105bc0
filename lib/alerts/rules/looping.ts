import { sum } from '@/lib/base/collections';
import { SECOND } from '@/lib/base/time';
import { hasFailed } from '@/lib/jobs/execution';
import { loadOpenExecutions, type OpenRun } from '@/lib/jobs/store/open-executions';
import type { Streak } from '@/lib/sessions/fold/symptoms';
import { toolLabel } from '@/lib/sessions/status/describe';
import type { Detection } from '../condition';
import { defineRule } from '../rule';
import { aboutExecution } from './shared/execution';

/** A loop that was over before its events arrived lasts this long, so that it outlives a channel's default group wait. */
const SHORTEST_LOOP_MS = 20 * SECOND;

/** `runs` is set if the calls were made by several runs of one execution. */
type Loop =
  | { code: 'loop'; tool: string; callId: string; count: number; runs?: number }
  | { code: 'failing_runs'; count: number };

type Found = Pick<Detection<Loop>, 'evidence' | 'since'>;

function leadingRuns(runs: OpenRun[], matches: (run: OpenRun) => unknown): OpenRun[] {
  const end = runs.findIndex((run) => !matches(run));
  return end === -1 ? runs : runs.slice(0, end);
}

const mainStreakOf = (run: OpenRun | undefined): Streak | undefined => run?.streaks?.find(({ lane }) => lane === '');

/** Finds runs in a row that each ended on the same failing call, or that each failed. `all` are newest first. */
export function checkRuns(all: OpenRun[], calls: number): Found[] {
  // A run that has not ended says nothing yet.
  const runs = all.filter(({ live }) => !live);
  const last = mainStreakOf(runs[0]);
  const isSameCall = (streak: Streak | undefined): boolean =>
    streak?.tool === last?.tool && streak?.inputHash === last?.inputHash;
  const repeating = last ? leadingRuns(runs, (run) => isSameCall(mainStreakOf(run))) : [];
  const count = sum(repeating.map((run) => mainStreakOf(run)?.count ?? 0));
  const sinceOf = (some: OpenRun[]): number => some.at(-1)?.startedAt ?? 0;
  if (last && repeating.length > 1 && count >= calls) {
    const { tool, callId } = last;
    return [{ evidence: { code: 'loop', tool, callId, count, runs: repeating.length }, since: sinceOf(repeating) }];
  }
  const failed = leadingRuns(runs, hasFailed);
  return failed.length >= calls
    ? [{ evidence: { code: 'failing_runs', count: failed.length }, since: sinceOf(failed) }]
    : [];
}

export const looping = defineRule<'looping', 'calls', Loop>({
  kind: 'looping',
  label: 'Looping',
  firesWhen: 'The same call, with the same input, fails again and again, or every run of a script does.',
  severity: 'warning',
  thresholds: { calls: { label: 'Failures in a row', unit: 'calls', default: 5, min: 2, max: 1000 } },
  lifecycle: { spansEvents: true, endsWithRun: true },

  checkSession({ id, state, derived }, { calls }) {
    const streak = state.symptoms.streaks.find(({ count }) => count >= calls);
    if (!streak) return [];
    const { tool, callId, count, since, eventKey, isOver } = streak;
    const lastsMs = isOver || !derived.live ? SHORTEST_LOOP_MS : undefined;
    return [{ cause: `session ${id}`, evidence: { code: 'loop', tool, callId, count }, since, eventKey, lastsMs }];
  },

  query: async ({ db, configIn, now }) =>
    (await loadOpenExecutions(db, now)).flatMap((runs) => {
      const location = aboutExecution(runs);
      return checkRuns(runs, configIn(location.project).calls).map((found) => ({ ...found, ...location }));
    }),

  describe(loop, { detail }) {
    if (loop.code === 'failing_runs') return `The execution’s last ${loop.count} runs have all failed, and it goes on`;
    const over = loop.runs ? `, over ${loop.runs} runs of one execution` : '';
    return `${toolLabel(loop, detail)} has failed ${loop.count} times in a row with the same input${over}`;
  },
  advise: () => 'Read the call’s error. Every further try is paid for, so stop the run if it cannot get past it.',
});
