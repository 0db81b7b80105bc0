import path from 'node:path';
import { type CliArguments, parseCliArguments } from './cli-arguments';

/** What a command line says about the Claude Code run that it starts. */
export interface Invocation {
  /** The arguments to run, which gain the stream flags if `isPlainPrint`. */
  args: string[];
  /** The command is `claude` in print mode, with no output format. */
  isPlainPrint: boolean;
  /** The command is `claude` without `-p` on a terminal, which it needs to keep. */
  isInteractive: boolean;
  /** The command is `claude` and will write its messages to stdout. Of a script, this cannot be known. */
  writesMessages: boolean;
  resumed: boolean;
  takesInput: boolean;
  prompt?: string;
}

/** The CLI decides its mode, and where its prompt comes from, by its standard streams too. */
export interface Stdio {
  stdoutIsTerminal: boolean;
  /** Stdin is a pipe or a file, and not a terminal or `/dev/null`. */
  stdinHasData: boolean;
}

const STREAM_FLAGS = ['--output-format', 'stream-json', '--verbose', '--include-partial-messages'];
const HELP_FLAGS = ['--help', '-h', '--version', '-v'];

/** Without `-p`, these flags make the CLI do something other than answer a prompt in this process. */
const OTHER_MODE_FLAGS = [
  '--background',
  '--bg',
  '--cloud',
  '--desktop',
  '--environment',
  '--init-only',
  '--remote',
  '--remote-control',
  '--teleport',
  '--tmux',
];

/** Any one lower-case word may be a subcommand such as `mcp`, in this release of the CLI or in a later one. */
const SUBCOMMAND = /^[a-z][a-z-]*$/;

/** A prompt is usually several words, a slash command or non-ASCII text. A flag's value seldom is. */
const READS_LIKE_PROMPT = /^(?![[{]).*[^!-~]|^\/[\w:-]+$/s;

/** These programs pass their arguments and output straight through. */
const LAUNCHERS = new Set(['env', 'nice', 'nohup', 'npx', 'stdbuf', 'time', 'timeout']);

const isLauncher = (word: string): boolean => LAUNCHERS.has(path.basename(word));

/** This includes a wrapper such as `claude.sh`, and leaves out a variable or a package that a launcher is given. */
function namesClaude(word: string, index: number, words: string[]): boolean {
  const isLauncherSetting = /^[\w-]+=/.test(word) || (word.includes('claude-code') && words[index + 1] === 'claude');
  return !isLauncherSetting && /^claude(?:-code)?(?:\.\w+|@[\w.-]+)?$/.test(path.basename(word));
}

/** Returns true if the last word is surely the CLI, and all before it are launchers and their settings. */
function startsCli(words: string[]): boolean {
  const [first = '', last = ''] = [words[0], words.at(-1)];
  const isSetting = (word: string, index: number): boolean =>
    /^[-\d]|^\w+=/.test(word) || /^(?:-[kpsuC]|--signal|--package)$/.test(words[index - 1] ?? '');
  return (
    !/\.(?!exe$|cmd$)[a-z]+$/.test(last) &&
    (words.length === 1 || isLauncher(first)) &&
    words.slice(0, -1).every((word, index) => isLauncher(word) || isSetting(word, index))
  );
}

/**
 * A word after an unknown flag counts as the prompt only if there is no other operand, and it either reads like a prompt
 * or stdin cannot supply one.
 */
function promptOf({ operands, ambiguous }: CliArguments, { stdinHasData }: Stdio): string | undefined {
  return (
    operands[0] ??
    ambiguous.findLast((word) => READS_LIKE_PROMPT.test(word)) ??
    (stdinHasData ? undefined : ambiguous.at(-1))
  );
}

/** A script's short flags are its own, as in `sh -c`, but it may well pass the CLI's long flags on. */
function readScript(args: string[]): Invocation {
  const { flags } = parseCliArguments(args.filter((word) => !/^-[^-]/.test(word)));
  return {
    args,
    isPlainPrint: false,
    isInteractive: false,
    writesMessages: false,
    resumed: flags.has('--resume') || flags.has('--continue'),
    takesInput: flags.get('--input-format') === 'stream-json',
  };
}

export function readCommandLine(command: string, args: string[], stdio: Stdio): Invocation {
  // `claude` may come after a launcher, such as `npx`, `timeout` or `docker run`.
  const claudeAt = [command, ...args].findIndex(namesClaude);
  if (claudeAt === -1) return readScript(args);

  const parsed = parseCliArguments(args.slice(claudeAt));
  const has = (...names: string[]): boolean => names.some((name) => parsed.flags.has(name));
  const isCli = startsCli([command, ...args.slice(0, claudeAt)]);
  const firstWord = parsed.operands[0] ?? parsed.ambiguous[0] ?? '';
  // The CLI acts as if it had `-p` when its stdout is not a terminal.
  const prints =
    has('-p', '--print') ||
    (isCli && !stdio.stdoutIsTerminal && !has(...OTHER_MODE_FLAGS) && !SUBCOMMAND.test(firstWord));
  const takesInput = parsed.flags.get('--input-format') === 'stream-json';
  const isPlainPrint =
    prints && (claudeAt === 0 || isLauncher(command)) && !takesInput && !has('--output-format', ...HELP_FLAGS);
  const added = isPlainPrint ? STREAM_FLAGS.filter((flag) => !has(flag)) : [];

  return {
    args: args.toSpliced(claudeAt + parsed.endOfFlags, 0, ...added),
    isPlainPrint,
    isInteractive: (claudeAt === 0 || isCli) && stdio.stdoutIsTerminal && !prints && !has('--output-format'),
    writesMessages: isPlainPrint || parsed.flags.get('--output-format')?.endsWith('json') === true,
    resumed: has('--resume', '-r', '--continue', '-c', '--from-pr'),
    takesInput,
    prompt: prints ? promptOf(parsed, stdio) : undefined,
  };
}

export const complainsOfVerbose = (stderr: string): boolean => /stream-json requires --verbose/.test(stderr);
