import type { OpenRun } from '@/lib/jobs/store/open-executions';
import type { Detection, Location } from '../../condition';

/** An alert about a whole execution links to its latest session. `runs` are newest first. */
export function aboutExecution(runs: OpenRun[]): Location & Pick<Detection, 'cause'> {
  const { executionId, sessionId, project, host } = runs[0] as OpenRun;
  const subject = `execution ${executionId}`;
  return { cause: subject, subject, sessionId, project, host };
}
