// Defines the full `runvigil` command line: the agent's commands, plus those that need the server's code.
import { InvalidArgumentError, Option } from 'commander';
import { agentProgram, runProgram, untilStopped } from '@/agent/program';
import { isTimeZone } from '@/lib/base/time';
import { DIMENSIONS, GROUPINGS } from '@/lib/views/dimensions';
import type { BackupOptions } from './backup';
import type { ReportOptions } from './report/report';
import type { ServeOptions } from './serve';

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('It must be a number from 0 to 65535.');
  return Number(text);
}

function timeZone(text: string): string {
  if (!isTimeZone(text)) throw new InvalidArgumentError('It must be an IANA name such as Europe/Berlin.');
  return text;
}

const DATA_DIR = ['--data-dir <folder>', 'the embedded database’s folder (default: data in RUNVIGIL_HOME)'] as const;

const { env } = process;
const program = agentProgram();

program
  .command('serve')
  .description('start the dashboard')
  .option('--port <number>', 'the port to listen on; 0 takes a free one', port, 3000)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .option(...DATA_DIR)
  .addOption(new Option('--dev').hideHelp())
  .action(async (options: ServeOptions) => (await import('./serve')).serve(options, env, untilStopped()));

program
  .command('demo')
  .description('start the dashboard with a simulated fleet, on a throwaway database')
  .option('--port <number>', 'the port to listen on (default: the first free one from 3000)', port)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .addOption(new Option('--dev').hideHelp())
  .action(async (options: Partial<ServeOptions>) => (await import('./demo/demo')).demo(options, env, untilStopped()));

program
  .command('link')
  .description('print a new sign-in link for the server on this machine')
  .option('--demo', 'for the demo')
  .action(async ({ demo = false }: { demo?: boolean }) => (await import('./users')).link(env, demo));

const user = program
  .command('user')
  .description('list users, or let a locked-out admin back in, on the server’s machine');

user
  .command('list', { isDefault: true })
  .description('list the users')
  .action(async () => (await import('./users')).listUsers(env));

user
  .command('recover')
  .description('print a link that makes an address an admin, with a new password')
  .argument('<email>')
  .action(async (email: string) => (await import('./users')).recoverAdmin(email, env));

program
  .command('backup')
  .description('write the whole database to a file; the server can go on running')
  .argument('<file>')
  .option(...DATA_DIR)
  .action(async (file: string, options: BackupOptions) => (await import('./backup')).backup(file, options, env));

program
  .command('restore')
  .description('fill a database, embedded or Postgres, from a backup; stop its servers first')
  .argument('<file>')
  .option(...DATA_DIR)
  .option('--replace', 'discard what the database holds now')
  .action(async (file: string, options: BackupOptions) => (await import('./backup')).restore(file, options, env));

const report = program
  .command('report')
  .description('print the costs, by default of this month and by project')
  .option('--group-by <what>', GROUPINGS, 'project')
  .option('--then-by <what>', 'split each group further')
  .option('--from <time>', 'a date or an ISO time')
  .option('--to <time>', 'the end, which is not included')
  .option('--time-zone <name>', 'the zone of dates and days (default: this machine’s)', timeZone);
for (const { name, label, hasKeys } of DIMENSIONS)
  report.option(`--${name} <${hasKeys ? 'key=value' : 'name'}>`, `only this ${label.toLowerCase()}`);
report
  .addOption(new Option('--format <format>', 'how to print it').choices(['table', 'csv', 'json']).default('table'))
  .action(async (options: ReportOptions) => (await import('./report/report')).report(options, env));

void runProgram(program);
