#!/usr/bin/env node
import { InvalidArgumentError, Option } from 'commander';
import { agentProgram, runProgram, untilStopped } from '@/agent/program';
import type { ServeOptions } from './serve';

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('It must be a number from 0 to 65535.');
  return Number(text);
}

const { env } = process;
const program = agentProgram();

program
  .command('serve')
  .description('start the dashboard')
  .option('--port <number>', 'the port to listen on; 0 takes a free one', port, 3000)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .option('--data-dir <folder>', 'the embedded database’s folder (default: data in RUNVIGIL_HOME)')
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
  .action(async ({ demo = false }: { demo?: boolean }) => (await import('./link')).link(env, demo));

void runProgram(program);
