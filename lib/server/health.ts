import pTimeout from 'p-timeout';
import { SECOND } from '@/lib/base/time';
import { unavailable } from '@/lib/pipeline/availability';
import { listProblems, type Problem, withoutDetails } from '@/lib/pipeline/problems';
import type { Runtime } from './runtime';

/** A probe needs an answer even while slow queries fill the pool, or hold the embedded database's one connection. */
const TIMEOUT_MS = 5 * SECOND;

function inTime<Result>(work: Promise<Result>): Promise<Result> {
  const message = unavailable('The database is not available: it does not answer in time.');
  return pTimeout(work, { milliseconds: TIMEOUT_MS, message });
}

export const requireDatabase = ({ availability }: Runtime): Promise<void> => inTime(availability.check());

/** Throws `unavailable` if the server cannot store events or send alerts, and returns its lesser problems if it can. */
export async function requireReady(runtime: Runtime): Promise<Problem[]> {
  await requireDatabase(runtime);
  const problems = await inTime(listProblems(runtime));
  const critical = problems.filter(({ severity }) => severity === 'critical');
  if (critical.length > 0) throw unavailable(critical.map(({ message }) => message).join(' '));
  return problems.map(withoutDetails);
}
