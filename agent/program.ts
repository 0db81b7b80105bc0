import { Command, Option } from 'commander';
import { VERSION } from '@/lib/wire/version';
import type { AgentOptions } from './agent';
import type { HookOptions } from './commands/hook';
import type { HooksOptions } from './commands/hooks';
import type { LoginOptions } from './commands/login';
import type { ServiceOptions } from './commands/service';
import { messageOf, UserError, warn } from './errors';
import { dollars, duration, withReadingOptions } from './options';
import { exitLike, STOP_SIGNALS } from './run/signals';
import type { RunOptions } from './run/supervise';

const JOB_FLAG = ['--job <name>', 'count it as one execution of this job (default: the CI job)'] as const;
const SUMMARY_FLAG = ['--summary <file>', 'add the status, cost and link to this Markdown file at the end'] as const;

export function untilStopped(): AbortSignal {
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());
  return stop.signal;
}

/** Defines the agent's commands. Each is loaded only when it is called, so that `run` starts quickly. */
export function agentProgram(): Command {
  const { env } = process;
  const program = new Command('runvigil')
    .description('A dashboard for many Claude Code sessions.')
    .version(VERSION)
    .enablePositionalOptions();

  withReadingOptions(program.command('run'))
    .description('run a command, and show its session live')
    .usage('[options] -- <command> [args...]')
    .argument('<command>')
    .argument('[args...]')
    .option(...JOB_FLAG)
    .option('--allow-control', 'let the dashboard stop it, and with stream-json input also write to it')
    .option('--allow-approvals', 'let the dashboard answer its requests; sends their text, even with --content none')
    .option('--max-silence <time>', 'stop it after this long with no progress, such as 10m', duration)
    .option('--max-duration <time>', 'stop it after this long in all, such as 2h', duration)
    .option('--max-cost <usd>', 'stop it once all its runs together have cost more than this', dollars)
    .option(...SUMMARY_FLAG)
    .passThroughOptions()
    .action(async (command: string, args: string[], options: RunOptions) => {
      exitLike(await (await import('./commands/run')).run(command, args, options, env));
    });

  withReadingOptions(program.command('pipe'))
    .description('copy stdin to stdout, and show its session live')
    .option(...JOB_FLAG)
    .option(...SUMMARY_FLAG)
    .action(async (options: AgentOptions) => exitLike(await (await import('./commands/pipe')).pipe(options, env)));

  withReadingOptions(program.command('watch'))
    .description('follow files, folders or globs (default: Claude Code’s transcripts)')
    .argument('[paths...]')
    .action(async (paths: string[], options: AgentOptions) =>
      (await import('./commands/watch')).watch(paths, options, env, untilStopped()),
    );

  withReadingOptions(program.command('import'))
    .description('send finished logs and transcripts')
    .argument('<paths...>')
    .action(async (paths: string[], options: AgentOptions) => {
      if (!(await (await import('./commands/import')).importPaths(paths, options, env))) process.exitCode = 1;
    });

  program
    .command('hook')
    .description('as a Claude Code hook, let the dashboard answer a permission request (sends the request’s text)')
    .option('--project <name>', 'the project of a session that no other command reports')
    .option('--redact <regex>', 'also redact this; may be repeated', (pattern, all: string[] = []) => [...all, pattern])
    .option('--max-wait <time>', 'how long to hold up a CLI that shows no prompt of its own (default: 10m)', duration)
    .action(async (options: HookOptions) => (await import('./commands/hook')).hook(options, env));

  program
    .command('flush')
    .description('deliver what waits in the spool')
    .option('--any-server', 'also send what was spooled for another server')
    .action(async (options) => (await import('./commands/flush')).flush(options, env));

  program
    .command('login')
    .description('store a server’s address and token (from --token, RUNVIGIL_TOKEN or stdin)')
    .argument('[url]', 'the server’s address (default: RUNVIGIL_URL)')
    .option('--token <token>', 'an ingest token; other users can see a flag in the process list')
    .option('--ca-file <file>', 'trust this certificate authority (PEM)')
    .option('--install', 'also keep this single-file agent, and link it as ~/.local/bin/runvigil')
    .action(async (url: string | undefined, options: LoginOptions) =>
      (await import('./commands/login')).login(url, options, env),
    );

  withReadingOptions(program.command('service'), 'print the unit, and write nothing')
    .description('write a systemd or launchd unit that keeps `watch` running')
    .argument('[paths...]')
    .addOption(
      new Option('--manager <name>', 'the kind of unit (default: this system’s)').choices(['systemd', 'launchd']),
    )
    .action(async (paths: string[], options: ServiceOptions) =>
      (await import('./commands/service')).service(paths, options, env),
    );

  const hooks = program.command('hooks').description('let the dashboard answer Claude Code’s requests on this machine');
  const hooksCommand = (name: string): Command =>
    hooks
      .command(name)
      .option('--settings <file>', 'the settings file to change (default: your own)')
      .option('--dry-run', 'show the change, and write nothing');
  hooksCommand('install')
    .description('add the hook to Claude Code’s settings')
    .option('--status-line', 'also report usage limits and live cost, beside your own status line')
    .action(async (options: HooksOptions) => (await import('./commands/hooks')).installHooks(options, env));
  hooksCommand('uninstall')
    .description('remove the hook, and restore your own status line')
    .action(async (options: HooksOptions) => (await import('./commands/hooks')).uninstallHooks(options, env));

  program
    .command('statusline')
    .description('report the usage limits and live cost that Claude Code gives its status line')
    .action(async () => (await import('./commands/statusline')).statusline(env));

  program
    .command('doctor')
    .description('check the address, token, clock, spool, paths and hook')
    .argument('[paths...]', 'the paths given to `watch`')
    .action(async (paths: string[]) => {
      if (!(await (await import('./commands/doctor')).doctor(paths, env))) process.exitCode = 1;
    });

  return program;
}

export async function runProgram(program: Command): Promise<void> {
  // A closed stdout or stderr must not crash the agent, or end a command that it is running.
  for (const output of [process.stdout, process.stderr]) output.on('error', () => undefined);
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof UserError || (error as NodeJS.ErrnoException).syscall) warn(messageOf(error));
    else console.error(error);
    process.exitCode = 1;
  }
  // The process flushes its output and exits explicitly, because a connection that hangs in a proxy would keep it
  // alive.
  for (const output of [process.stdout, process.stderr]) await new Promise((flushed) => output.write('', flushed));
  process.exit();
}
