// Measures what the hook adds when it has nothing to wait for, and the delay from a click to the hook's exit.
import { randomUUID } from 'node:crypto';
import { sessionPath } from '@/lib/base/paths';
import { formatNumber, median, percentile, repeated, report, timeOf, until } from './support/figures';
import type { Harness } from './support/harness';
import type { Program } from './support/program';

const STARTS = 41;
const ANSWERS = 40;

function withInput(program: Program, event: string, sessionId: string): Program {
  const input = { hook_event_name: event, session_id: sessionId, tool_name: 'Bash', tool_input: { command: 'make' } };
  program.child.stdin.end(JSON.stringify(input));
  return program;
}

export async function hookStart(harness: Harness): Promise<void> {
  const HOME = harness.folder();
  const exitMs = (start: () => Program, event: string): Promise<number> =>
    timeOf(() => withInput(start(), event, 'session').succeeds());
  const hook = (): Program => harness.runvigil(['hook'], { HOME });
  const [bare, other, request]: [number[], number[], number[]] = [[], [], []];
  // They take turns, because the machine's speed drifts.
  for (let round = 0; round < STARTS; round++) {
    bare.push(await exitMs(() => harness.start([process.execPath, '-e', '0'], { HOME }), 'Stop'));
    other.push(await exitMs(hook, 'Stop'));
    request.push(await exitMs(hook, 'PermissionRequest'));
  }
  report('a bare Node process', median(bare), 'ms');
  report('added for another kind of event', median(other) - median(bare), 'ms');
  report('added for a request, with no server set up', median(request) - median(bare), 'ms');
}

/** The CLI goes on as soon as its hook has exited, so that is the end of the time measured. */
export async function answer(harness: Harness): Promise<void> {
  const server = await harness.server(await harness.postgres());
  const [page, variables] = [await harness.page(server), { HOME: harness.folder(), ...server.agentVariables }];
  const times = await repeated(ANSWERS, async () => {
    const id = randomUUID();
    const hook = withInput(harness.runvigil(['hook'], variables), 'PermissionRequest', id);
    await until('the session waits', () => server.fetch(sessionPath(id)).catch(() => false));
    await page.goto(sessionPath(id));
    const button = page.getByRole('button', { name: 'Allow once' });
    await button.click({ trial: true });
    const ms = await timeOf(() => Promise.all([button.click(), hook.exited]));
    if (!hook.stdout.includes('"allow"')) throw new Error(`The hook did not allow the request: ${hook.stderr}`);
    return ms;
  });
  report(
    'click to the hook’s exit',
    percentile(times, 0.95),
    `ms at p95, ${formatNumber(median(times))} at the median`,
  );
}
