import { protectContext } from '@/lib/stream/privacy';
import type { ExecutionReport } from '@/lib/wire/execution';
import { storableName } from '@/lib/wire/text';
import type { Agent } from '../agent';
import { detectCi } from './ci';
import { type Env, randomId } from './home';
import { stableId } from './identity';
import { currentFolder, locator } from './project';

export interface JobOptions {
  job?: string;
}

/** Describes the execution that this command is. In CI, all commands of one attempt get the same id. */
export function newExecution(
  agent: Pick<Agent, 'project' | 'privacy'>,
  options: JobOptions,
  env: Env,
): ExecutionReport {
  const ci = detectCi(env);
  const place = locator({ project: agent.project, live: { cwd: currentFolder() } })(undefined);
  const { project } = protectContext(place, agent.privacy);
  // An empty name is usually a variable that was not set, which is no reason to stop a run.
  const job = storableName(options.job?.trim() || ci?.job || '') || undefined;
  const id = ci?.attempt && job ? stableId('execution', ci.attempt, project ?? '', job) : randomId();
  return { id, job, project, startedAt: Date.now() };
}
