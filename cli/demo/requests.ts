// Simulates runs that wait for an answer from the dashboard, as they would under `runvigil run --allow-approvals`.
import { Approval } from '@/agent/control/approval';
import { pause } from '@/agent/delivery/backoff';
import { Recorder } from '@/agent/run/recorder';
import { SECOND } from '@/lib/base/time';
import { type Fields, fields, text } from '@/lib/stream/raw';
import { CHECKOUT, folderOf, MOBILE, PIPELINE, type Project } from './fleet';
import type { SimulationContext } from './live';
import { SimulatedCli } from './simulated-cli';
import { ANSWER, CHOICE, CONFIG_EDIT, DEPLOY, type ToolUse } from './work';

interface AskingRun {
  project: Project;
  prompt: string;
  use: ToolUse;
}

const ASKING_RUNS: AskingRun[] = [
  { project: CHECKOUT, prompt: 'Deploy the rounding fix to staging', use: DEPLOY },
  { project: PIPELINE, prompt: 'Round order totals only once', use: CHOICE },
  { project: MOBILE, prompt: 'Run the tests before every release', use: CONFIG_EDIT },
];

const ASK_AGAIN_AFTER_MS = 30 * SECOND;

async function simulateAskingRun(
  { project, prompt, use }: AskingRun,
  { agentOn, random, signal }: SimulationContext,
): Promise<void> {
  const host = random.pick(project.hosts);
  const [agent, cli] = [agentOn(host), new SimulatedCli(project, host, random, Date.now)];
  const recorder = new Recorder(agent, {}, { kind: 'child', cwd: folderOf(project) });
  const write = (...lines: string[]): void => void recorder.read(Buffer.from(lines.join('')));
  write(cli.init(), cli.prompt(prompt), cli.call(use));

  let decision: Fields | undefined;
  while (!decision) {
    await pause(SECOND, signal);
    if (signal.aborted) return;
    const approval = new Approval(
      agent,
      { tool: use.name, input: use.input },
      { sessionId: cli.sessionId, isAskedElsewhere: () => true },
    );
    signal.addEventListener('abort', () => approval.cancel('withdrawn'));
    await approval.ask((given) => {
      decision = fields(given);
    });
  }

  const denial = text(decision.message);
  if (!denial) await pause(use.seconds * SECOND, signal);
  write(cli.toolResult(denial ? { ...use, output: denial, isError: true } : use));
  await pause(3 * SECOND, signal);
  const answer = denial ? 'That was denied, so I have left it as it is.' : ANSWER;
  write(cli.answer(answer), cli.result({ result: answer }));
  if (!signal.aborted) await recorder.close();
}

/** A run that has been answered is followed by another, so that there is always something to try. */
export async function simulateRequests(context: SimulationContext): Promise<void> {
  await Promise.all(
    ASKING_RUNS.map(async (run) => {
      while (!context.signal.aborted) {
        await simulateAskingRun(run, context);
        await pause(ASK_AGAIN_AFTER_MS, context.signal);
      }
    }),
  );
}
