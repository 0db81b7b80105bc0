import { sum } from '@/lib/base/collections';
import { formatUsd } from '@/lib/base/format';
import { toDollars } from '@/lib/base/money';
import { HOUR, MINUTE } from '@/lib/base/time';
import { INTERACTIVE_OPEN_MS, loadOpenSpenders, type SessionSpend } from '@/lib/costs/store/spenders';
import { loadOpenExecutions, type OpenRun, recentFrom } from '@/lib/jobs/store/open-executions';
import { type Detection, NEVER } from '../condition';
import { defineRule, type RuleConfig } from '../rule';
import { dollars } from '../thresholds';
import { aboutExecution } from './shared/execution';

/** `runs` is set if the spend is that of a whole execution. */
type Overspend = { code: 'spent' | 'burning'; usd: number; limitUsd: number; runs?: number };

/** A first request is expensive, and would look like a runaway if its pace were measured over a few seconds. */
const SHORTEST_PACE_MS = 10 * MINUTE;

function paceOf({ startedAt, recentUsd, recentFrom, lateUsd, recentLateUsd }: SessionSpend, now: number): number {
  const perHourSince = (usd: number, from: number): number => (usd * HOUR) / Math.max(SHORTEST_PACE_MS, now - from);
  return (
    perHourSince(Math.max(0, recentUsd - recentLateUsd), Math.max(startedAt, recentFrom)) +
    perHourSince(lateUsd, startedAt)
  );
}

export function checkSpend(
  session: SessionSpend,
  { sessionUsd, usdPerHour }: RuleConfig<'sessionUsd' | 'usdPerHour'>,
  now: number,
): Detection<Overspend>[] {
  const { id, live, unattended, startedAt, lastEventAt, costUsd, earlierUsd } = session;
  const perHour = paceOf(session, now);
  // A session that is resumed many times fires again at each multiple of the limit.
  const isOverTotal = Math.floor(costUsd / sessionUsd) > Math.floor(earlierUsd / sessionUsd);
  if (!isOverTotal && !(live && perHour >= usdPerHour)) return [];
  return [
    {
      cause: `session ${id}`,
      evidence: isOverTotal
        ? { code: 'spent', usd: costUsd, limitUsd: sessionUsd }
        : { code: 'burning', usd: Math.round(perHour), limitUsd: usdPerHour },
      since: Math.min(startedAt, now),
      dueAt: live ? undefined : NEVER,
      until: unattended ? undefined : lastEventAt + INTERACTIVE_OPEN_MS,
    },
  ];
}

/** A loop of cheap runs is judged as if it were one session. `runs` are newest first. */
function checkExecution(
  runs: OpenRun[],
  config: RuleConfig<'sessionUsd' | 'usdPerHour'>,
  now: number,
): Detection<Overspend>[] {
  const total = (field: 'costNanos' | 'recentNanos'): number => toDollars(sum(runs.map((run) => run[field])));
  const { executionId: id, project, host, startedAt } = runs.at(-1) as OpenRun;
  const spent = { costUsd: total('costNanos'), recentUsd: total('recentNanos'), recentFrom: recentFrom(now) };
  const rest = { live: true, unattended: true, lastEventAt: now, earlierUsd: 0, lateUsd: 0, recentLateUsd: 0 };
  return checkSpend({ id, project, host, startedAt, ...spent, ...rest }, config, now).map((found) => ({
    ...found,
    evidence: { ...found.evidence, runs: runs.length },
  }));
}

export const runaway = defineRule({
  kind: 'runaway',
  label: 'Runaway',
  firesWhen: 'A session or an execution that is still running has spent too much, or is spending too fast.',
  severity: 'critical',
  thresholds: {
    sessionUsd: dollars('Its whole spend', 50),
    usdPerHour: dollars('Its spend in an hour, at its pace', 60),
  },

  async query({ db, configs, configIn, now }) {
    const limits = configs.flatMap(({ sessionUsd, usdPerHour }) => [
      sessionUsd,
      (usdPerHour * SHORTEST_PACE_MS) / HOUR,
    ]);
    const ofSessions = (await loadOpenSpenders(db, Math.min(...limits), now)).flatMap((session) => {
      const { id, project, host } = session;
      return checkSpend(session, configIn(project), now).map((found) => ({
        ...found,
        subject: id,
        sessionId: id,
        project,
        host,
      }));
    });
    // A run that overspends by itself has an alert of its own.
    const ofExecutions = (await loadOpenExecutions(db, now))
      .filter((runs) => !runs.some((run) => ofSessions.some(({ sessionId }) => sessionId === run.sessionId)))
      .flatMap((runs) => {
        const location = aboutExecution(runs);
        return checkExecution(runs, configIn(location.project), now).map((found) => ({ ...found, ...location }));
      });
    return [...ofSessions, ...ofExecutions];
  },

  describe({ code, usd, limitUsd, runs }) {
    const who = runs ? `The execution of ${runs} runs` : 'The session';
    return code === 'spent'
      ? `${who} has spent ${formatUsd(usd)}; its limit is ${formatUsd(limitUsd)}`
      : `${who} is spending about $${usd} an hour; its limit is ${formatUsd(limitUsd)}`;
  },
  advise: () =>
    'Look at its context by step, and stop it if it is going nowhere. `runvigil run --max-cost` sets a limit.',
});
