// The server's own problems. The banner, the health route, the metrics and the heartbeat all follow this one list.
import { z } from 'zod';
import { formatBytes, plural } from '@/lib/base/format';
import { SERVER_PAGE } from '@/lib/base/paths';
import { loadChannelFaults } from '@/lib/channels/faults';
import { loadSizes, outlookOf } from '@/lib/retention/growth';
import { retentionOf } from '@/lib/retention/setting';
import { loadSettings } from '@/lib/settings/store';
import { LOOPS } from './loops/catalog';
import { type LoopContext, serverTimeOf } from './loops/context';
import { loadLoopStatuses } from './loops/records';
import { countSetAside } from './set-aside/store';

export const PROBLEM_SEVERITIES = ['critical', 'error', 'warning'] as const;

/** So many sessions do not fail by chance, so the fault is probably the server's. */
const MANY_SESSIONS = 10;

export const problemSchema = z.object({
  kind: z.string().describe('A stable name for programs to test, such as `late_loop`.'),
  severity: z
    .enum(PROBLEM_SEVERITIES)
    .describe('`critical` fails the health route and stops the heartbeat. `error` only stops the heartbeat.'),
  message: z.string().describe('A sentence that anyone may read. It names no project, host or channel.'),
  detail: z.string().optional().describe('The cause, for those who may see settings.'),
  href: z.string().optional().describe('The page on which to fix it, for those who may see settings.'),
});

export type Problem = z.infer<typeof problemSchema>;

type ProblemContext = Pick<LoopContext, 'db' | 'now' | 'availability' | 'sender'>;

function storeFailures({ availability: { storeFailure } }: ProblemContext): Problem[] {
  if (!storeFailure) return [];
  const { isTotal, reason } = storeFailure;
  return [
    isTotal
      ? { kind: 'storage', severity: 'critical', message: `No events can be stored. ${reason}` }
      : { kind: 'storage', severity: 'error', message: 'Some events cannot be stored.', detail: reason },
  ];
}

async function lateLoops(context: ProblemContext): Promise<Problem[]> {
  const late = (await loadLoopStatuses(context.db, serverTimeOf(context))).filter(({ state }) => state === 'late');
  return late.map(({ name, label, succeededAt, failedAt, error }) => ({
    kind: 'late_loop',
    severity: LOOPS[name].isCritical ? 'critical' : 'error',
    message: `${label} has stopped${LOOPS[name].isCritical ? ', so alerts may not reach anyone' : ''}.`,
    detail: error && (failedAt ?? '') > (succeededAt ?? '') ? error : undefined,
    href: SERVER_PAGE,
  }));
}

async function setAsideSessions({ db }: ProblemContext): Promise<Problem[]> {
  const count = await countSetAside(db);
  if (count === 0) return [];
  return [
    {
      kind: 'set_aside',
      severity: count >= MANY_SESSIONS ? 'error' : 'warning',
      message: `Work on ${plural(count, 'session')} failed and was set aside, so status, costs or alerts may be out of date.`,
      href: SERVER_PAGE,
    },
  ];
}

/** With no channel left that can carry the news, the heartbeat's silence is the only way to tell anyone. */
async function channelFaults({ db, now, sender }: ProblemContext): Promise<Problem[]> {
  const { switchedOff, failing, unreadable, hasWorking, canReportSwitchOff } = await loadChannelFaults(
    db,
    now(),
    sender.keys,
  );
  const href = '/settings/channels';
  const problems: Problem[] = [];
  if (switchedOff.length > 0)
    problems.push({
      kind: 'channel_off',
      severity: canReportSwitchOff ? 'warning' : 'error',
      message: `Runvigil has switched off ${plural(switchedOff.length, 'channel')} that can no longer be reached.`,
      detail: switchedOff.map(({ name, switchedOffBy }) => `“${name}” answered ${switchedOffBy}.`).join(' '),
      href,
    });
  if (failing.length > 0)
    problems.push({
      kind: 'channel_failing',
      severity: hasWorking ? 'warning' : 'error',
      message: `Alerts are not reaching ${plural(failing.length, 'channel')}.`,
      detail: failing.map(({ name, lastFault }) => `“${name}”: ${lastFault}.`).join(' '),
      href,
    });
  if (unreadable.length > 0)
    problems.push({
      kind: 'channel_key',
      severity: hasWorking ? 'warning' : 'error',
      message: `The server lacks the key to the secrets of ${plural(unreadable.length, 'channel')}, and cannot send there.`,
      detail: `Set RUNVIGIL_SECRET_KEY to that key, or enter the secrets of ${unreadable.map(({ name }) => `“${name}”`).join(', ')} again.`,
      href,
    });
  return problems;
}

async function diskSpace({ db }: ProblemContext): Promise<Problem[]> {
  const { isNearlyFull, freeBytes, daysLeft } = outlookOf(await loadSizes(db), retentionOf(await loadSettings(db)));
  if (!isNearlyFull) return [];
  const outlook = daysLeft ? `, which will last about ${plural(daysLeft, 'day')}` : '';
  return [
    {
      kind: 'disk_space',
      severity: daysLeft === 0 || freeBytes === 0 ? 'error' : 'warning',
      message: 'The database’s disk is nearly full. Once it is, no events can be stored.',
      detail: `It has ${formatBytes(freeBytes ?? 0)} free${outlook}. Shorten the retention, or add space.`,
      href: '/settings/storage',
    },
  ];
}

const CHECKS: ((context: ProblemContext) => Problem[] | Promise<Problem[]>)[] = [
  storeFailures,
  lateLoops,
  setAsideSessions,
  channelFaults,
  diskSpace,
];

/** Returns what is wrong with Runvigil itself, worst first. */
export async function listProblems(context: ProblemContext): Promise<Problem[]> {
  const rankOf = ({ severity }: Problem): number => PROBLEM_SEVERITIES.indexOf(severity);
  const found = await Promise.all(CHECKS.map((check) => check(context)));
  return found.flat().sort((a, b) => rankOf(a) - rankOf(b));
}

/** Leaves out what only those who may see settings can know. */
export const withoutDetails = ({ kind, severity, message }: Problem): Problem => ({ kind, severity, message });
