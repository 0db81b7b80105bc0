import path from 'node:path';

/** What a command line says about the Claude Code run that it starts. */
export interface Invocation {
  /** The arguments to run, which gain the stream flags if `isPlainPrint`. */
  args: string[];
  /** The command is `claude -p` with no output format. */
  isPlainPrint: boolean;
  /** The command is `claude` without `-p`, which needs the terminal. */
  isInteractive: boolean;
  resumed: boolean;
  takesInput: boolean;
  prompt?: string;
}

const STREAM_FLAGS = ['--output-format', 'stream-json', '--verbose', '--include-partial-messages'];

const SWITCH =
  /^(?:-[pc]{1,2}|--(?:print|continue|verbose|bare|ide|chrome|fork-session|strict-mcp-config|replay-user-messages|(?:no|include|forward|disable)-[\w-]+|(?:allow-)?dangerously-[\w-]+))$/;

/** These flags take every word up to the next flag. */
const LIST_FLAG = /^--(?:(?:dis)?allowed-?tools|tools|add-dir|mcp-config|betas|file)$/i;

const isClaude = (word: string): boolean => /^claude(?:-code)?(?:\.\w+|@[\w.-]+)?$/.test(path.basename(word));

/** These programs pass their arguments and output straight through. */
const LAUNCHERS = new Set(['env', 'nice', 'nohup', 'npx', 'stdbuf', 'time', 'timeout']);

const unbundled = (word: string): string[] => (/^-[pc]{2}$/.test(word) ? ['-p', '-c'] : [word]);

function firstOperand(words: string[]): string | undefined {
  let valuesExpected = 0;
  for (const [index, word] of words.entries()) {
    if (word === '--') return words[index + 1];
    if (word.startsWith('-'))
      valuesExpected = LIST_FLAG.test(word)
        ? Number.POSITIVE_INFINITY
        : Number(!SWITCH.test(word) && !word.includes('='));
    else if (valuesExpected-- <= 0) return word;
  }
  return undefined;
}

export function readCommandLine(command: string, args: string[]): Invocation {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const flags = own.flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/s, 2) : unbundled(word)));
  const has = (...names: string[]): boolean => names.some((name) => flags.includes(name));
  // `claude` may come after a launcher, such as `npx`, `timeout` or `docker run`.
  const claudeAt = [command, ...args].findIndex(isClaude);
  const prints = claudeAt !== -1 && has('-p', '--print');
  const takesInput = has('--input-format') && flags[flags.indexOf('--input-format') + 1] === 'stream-json';
  const isPlainPrint =
    prints &&
    (claudeAt === 0 || LAUNCHERS.has(path.basename(command))) &&
    !takesInput &&
    !has('--output-format', '--help', '-h', '--version', '-v');
  return {
    args: isPlainPrint
      ? [...own, ...STREAM_FLAGS.filter((flag) => !flag.startsWith('--') || !has(flag)), ...args.slice(own.length)]
      : args,
    isPlainPrint,
    isInteractive: claudeAt === 0 && !prints && !has('--output-format'),
    // Behind a launcher a short flag could be the launcher's own, as in `sh -c`.
    resumed:
      has('--resume', '--continue') ||
      (claudeAt !== -1 &&
        own
          .slice(claudeAt)
          .flatMap(unbundled)
          .some((word) => word === '-r' || word === '-c')),
    takesInput,
    prompt: prints ? firstOperand(args.slice(claudeAt)) : undefined,
  };
}

export const complainsOfVerbose = (stderr: string): boolean => /stream-json requires --verbose/.test(stderr);
