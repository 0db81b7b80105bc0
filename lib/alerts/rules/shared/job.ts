import { DAY, SECOND } from '@/lib/base/time';
import type { JobKey } from '@/lib/jobs/store/read-executions';
import type { Detection, Location } from '../../condition';
import type { RuleConfig } from '../../rule';
import { seconds } from '../../thresholds';

/** Each job gets an alert of its own. */
export function aboutJob({ project, name }: JobKey): Location & Pick<Detection, 'cause' | 'isByProject'> {
  const subject = `job ${name}`;
  return { cause: subject, isByProject: true, subject, sessionId: null, project, host: null, job: name };
}

/** The next execution usually resolves a job's alert. This ends it for a job that does not run again soon. */
export const closeAfterLastExecution = seconds('Close after no further execution for', (2 * DAY) / SECOND);

/** Returns when a problem that an execution showed began and ends, or nothing if it has ended. */
export function whileRecent(
  at: number,
  { closeAfterSeconds }: RuleConfig<'closeAfterSeconds'>,
  now: number,
): { since: number; until: number }[] {
  const until = at + closeAfterSeconds * SECOND;
  return until > now ? [{ since: at, until }] : [];
}
