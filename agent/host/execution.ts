import { protectContext } from '@/lib/stream/privacy';
import { epochMs, fields, name, parseJson } from '@/lib/stream/raw';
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

const EXECUTION_VARIABLE = 'RUNVIGIL_RUN_EXECUTION';

/** Returns the variable that tells the agents inside a command which execution they are part of. */
export const executionVariables = (execution: ExecutionReport): Record<string, string> => ({
  [EXECUTION_VARIABLE]: JSON.stringify(execution),
});

/** Returns the execution of the `runvigil run` that this process is inside, unless it is given another job. */
export function enclosingExecution(options: JobOptions, env: Env): ExecutionReport | undefined {
  const given = fields(parseJson(env[EXECUTION_VARIABLE] ?? ''));
  const [id, job, startedAt] = [name(given.id), name(given.job), epochMs(given.startedAt)];
  const ownJob = options.job?.trim();
  if (!id || startedAt === undefined || (ownJob && ownJob !== job)) return undefined;
  return { id, job, project: name(given.project), startedAt };
}
