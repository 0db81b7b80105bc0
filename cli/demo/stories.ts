import { ANSWER, workOn } from './fleet';
import type { Random } from './random';
import type { SimulatedCli } from './simulated-cli';

/** Lines of output, and between them the milliseconds that pass. */
export type Story = Generator<string | number, void>;

export type Plot =
  | 'success'
  | 'without_mcp'
  | 'max_turns'
  | 'no_credit'
  | 'interrupted'
  | 'killed'
  | 'hung_tool'
  | 'silent_model'
  | 'overloaded'
  | 'usage_limit';

const MINUTE = 60_000;

function* work(cli: SimulatedCli, random: Random, steps: number): Story {
  const uses = cli.project.files.flatMap(workOn);
  for (const use of uses.slice(0, steps)) {
    yield random.between(2000, 9000);
    yield cli.call(use);
    yield Math.round(use.seconds * random.between(600, 1600));
    yield cli.toolResult(use);
  }
}

function* retryForever(cli: SimulatedCli, random: Random): Story {
  for (;;) {
    for (let attempt = 1; attempt <= 10; attempt++) {
      const delayMs = Math.min(30_000, 1000 * 2 ** attempt) + random.between(0, 2000);
      yield cli.retry(attempt, delayMs);
      yield delayMs;
    }
  }
}

function* ending(plot: Plot, cli: SimulatedCli, random: Random, now: () => number): Story {
  switch (plot) {
    case 'success':
    case 'without_mcp':
      yield cli.answer(ANSWER);
      yield cli.result({ result: ANSWER });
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
    case 'silent_model':
      return;
  }
}

export function* tell(plot: Plot, cli: SimulatedCli, random: Random, now: () => number): Story {
  const { mcpServers, files, prompts } = cli.project;
  yield cli.init(plot === 'without_mcp' ? mcpServers[0] : undefined);
  yield cli.prompt(random.pick(prompts));
  yield* work(cli, random, plot === 'success' ? 5 * random.between(1, files.length) : 5);
  yield random.between(2000, 6000);
  yield* ending(plot, cli, random, now);
}
