// Each scenario simulates one way that a run can go, such as a success, a loop or a hung tool.
import { HOUR, MINUTE } from '@/lib/base/time';
import type { Random } from './random';
import type { SimulatedCli } from './simulated-cli';
import {
  ANSWER,
  CHOICE,
  CONFIG_EDIT,
  DEPLOY,
  deliver,
  GAVE_UP,
  lookUp,
  MIGRATION,
  PUSH,
  planOf,
  QUESTION,
  SURVEY,
  scheduleWakeUp,
  type ToolUse,
  workOn,
} from './work';

/** Yields lines of output as strings, and the milliseconds that pass between them as numbers. */
export type SimulatedOutput = Generator<string | number, void>;

export type Scenario =
  | 'success'
  | 'pull_request'
  | 'question'
  | 'gave_up'
  | 'retried'
  | 'resumed'
  | 'asked'
  | 'denied'
  | 'loop'
  | 'max_turns'
  | 'no_credit'
  | 'interrupted'
  | 'killed'
  | 'hung_tool'
  | 'silent_model'
  | 'overloaded'
  | 'usage_limit'
  | 'wake_up'
  | 'hook_stopped'
  | 'newer_cli';

/** This release of the CLI is made up, as are the message type and the ending that `newer_cli` shows with it. */
const NEWER_VERSION = '9.0.0';

function* useTools(cli: SimulatedCli, random: Random, uses: ToolUse[]): SimulatedOutput {
  for (const use of uses) {
    if (cli.isContextFull) yield cli.compaction();
    yield random.between(2000, 9000);
    yield cli.call(use);
    if (use === SURVEY) {
      cli.delegate(true);
      yield* useTools(cli, random, workOn(random.pick(cli.project.files)).slice(0, 2));
      cli.delegate(false);
    }
    yield Math.round(use.seconds * random.between(600, 1600));
    yield cli.toolResult(use);
  }
}

function toolUsesFor(scenario: Scenario, { project: { files }, servers }: SimulatedCli, random: Random): ToolUse[] {
  if (scenario === 'question') return workOn(files[0] ?? '').slice(0, 2);
  const fixes = files.slice(0, scenario === 'success' ? random.between(1, files.length) : 1).flatMap(workOn);
  const extras = [...servers.slice(0, 1).map(lookUp), planOf(files[0] ?? ''), SURVEY];
  return [...extras.filter(() => random.between(1, 3) === 1), ...fixes];
}

function* succeed(cli: SimulatedCli, outcome?: object, answer = ANSWER): SimulatedOutput {
  yield cli.answer(answer);
  yield cli.result({ result: answer, ...outcome });
}

function* retryForever(cli: SimulatedCli, random: Random): SimulatedOutput {
  for (;;) {
    for (let attempt = 1; attempt <= 10; attempt++) {
      const delayMs = Math.min(30_000, 1000 * 2 ** attempt) + random.between(0, 2000);
      yield cli.retry(attempt, delayMs);
      yield delayMs;
    }
  }
}

function* finish(scenario: Scenario, cli: SimulatedCli, random: Random, now: () => number): SimulatedOutput {
  switch (scenario) {
    case 'success':
      return yield* succeed(cli);
    case 'pull_request': {
      // Sessions share a few branches, so that some of them continue another's pull request.
      const branch = `fix-${random.between(1, 12)}`;
      const number = random.between(1, 3) === 1 ? undefined : random.between(100, 9999);
      yield* useTools(cli, random, deliver(cli.project.name, branch, number));
      return yield* succeed(cli);
    }
    case 'question':
      return yield* succeed(cli, {}, QUESTION);
    case 'gave_up':
      yield* useTools(cli, random, [{ ...MIGRATION, output: `Exit code 1\n${MIGRATION.output}` }]);
      return yield* succeed(cli, {}, GAVE_UP);
    case 'retried': {
      const status = random.pick([529, 529, 529, 429, 500]);
      for (let attempt = 1, last = random.between(1, 5); attempt <= last; attempt++) {
        yield cli.retry(attempt, 500 * 2 ** attempt, status);
        yield 500 * 2 ** attempt;
      }
      return yield* succeed(cli);
    }
    case 'resumed':
      yield* succeed(cli);
      for (let again = random.between(2, 5); again > 0; again--) {
        yield random.between(10 * MINUTE, HOUR);
        yield cli.init();
        yield cli.prompt(random.pick(cli.project.prompts));
        yield* useTools(cli, random, toolUsesFor('success', cli, random));
        yield* succeed(cli);
      }
      return;
    case 'asked': {
      const use = random.pick([DEPLOY, DEPLOY, CONFIG_EDIT, CHOICE]);
      yield cli.call(use);
      yield cli.sessionState('requires_action');
      yield random.between(10_000, 4 * MINUTE);
      yield cli.sessionState('running');
      yield use.seconds * 1000;
      yield cli.toolResult(use);
      return yield* succeed(cli);
    }
    case 'denied':
      yield* useTools(cli, random, [PUSH]);
      return yield* succeed(cli, { permission_denials: [{ tool_name: PUSH.name, tool_use_id: cli.lastCallId }] });
    case 'loop':
      yield* useTools(cli, random, Array(9).fill(MIGRATION));
      return;
    case 'max_turns':
      yield cli.result({
        subtype: 'error_max_turns',
        is_error: true,
        terminal_reason: 'max_turns',
        errors: ['Reached maximum number of turns'],
      });
      return;
    case 'no_credit':
      yield cli.apiError('billing_error', 400, 'Credit balance is too low');
      yield cli.result({
        is_error: true,
        terminal_reason: 'api_error',
        api_error_status: 400,
        result: 'Credit balance is too low',
      });
      return;
    case 'interrupted':
      yield cli.result({ subtype: 'error_during_execution', is_error: true, terminal_reason: 'aborted_streaming' });
      return;
    case 'killed':
    case 'hung_tool':
      yield cli.call({
        say: 'Now the end-to-end tests.',
        name: 'Bash',
        input: { command: 'npm run test:e2e', timeout: 9 * MINUTE },
        output: '',
        seconds: 0,
      });
      return;
    case 'overloaded':
      return yield* retryForever(cli, random);
    case 'usage_limit':
      yield cli.usageLimit(now() + 110 * MINUTE);
      return;
    case 'wake_up':
      yield* useTools(cli, random, [scheduleWakeUp(now())]);
      yield cli.answer('I’ll check CI again in an hour.');
      yield cli.result({ result: 'I’ll check CI again in an hour.' });
      return;
    case 'hook_stopped':
      yield cli.result({ terminal_reason: 'hook_stopped' });
      return;
    case 'newer_cli':
      yield cli.system('review_requested');
      return yield* succeed(cli, { terminal_reason: 'awaiting_review' });
    case 'silent_model':
      return;
  }
}

export function* simulateRun(
  scenario: Scenario,
  cli: SimulatedCli,
  random: Random,
  now: () => number,
): SimulatedOutput {
  yield cli.init(scenario === 'newer_cli' ? NEWER_VERSION : undefined);
  yield cli.prompt(random.pick(cli.project.prompts));
  yield* useTools(cli, random, toolUsesFor(scenario, cli, random));
  yield random.between(2000, 6000);
  yield* finish(scenario, cli, random, now);
}
