// Splits Claude Code's arguments into flags and operands, by the rules of the CLI's own parser.

type Arity = 'none' | 'one' | 'optional' | 'list';

/** These are the flags in `claude --help` of 2.1.358, and the common ones that its help leaves out. */
const FLAGS: Record<Arity, string> = {
  none: `-c -h -p -v --allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --background --bare
    --bg --brief --chrome --continue --dangerously-skip-permissions --desktop --disable-slash-commands
    --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text --help --ide --include-hook-events
    --include-partial-messages --init-only --no-chrome --no-session-persistence --print --replay-user-messages
    --restricted --safe-mode --strict-mcp-config --tmux --verbose --version`,
  one: `-n --advisor --agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file
    --effort --environment --fallback-model --input-format --json-schema --max-budget-usd --max-thinking-tokens
    --max-turns --model --name --output-format --permission-mode --permission-prompt-tool --permission-prompts
    --plugin-dir --plugin-url --remote-control-session-name-prefix --session-id --setting-sources --settings
    --system-prompt --system-prompt-file --system-prompt-snapshot --task-budget --thinking`,
  optional: `-d -r -w --cloud --debug --from-pr --prompt-suggestions --remote --remote-control --resume --teleport
    --worktree`,
  list: '--add-dir --allowed-tools --allowedTools --betas --disallowed-tools --disallowedTools --file --mcp-config --tools',
};

const ARITIES = new Map(
  Object.entries(FLAGS).flatMap(([arity, names]) => names.split(/\s+/).map((name) => [name, arity as Arity])),
);

export const arityOf = (flag: string): Arity | undefined => ARITIES.get(flag);

export interface CliArguments {
  /** Each flag that was given, with its value if it has one. */
  flags: Map<string, string | undefined>;
  operands: string[];
  /** These words follow a flag that we do not know, so each is either that flag's value or an operand. */
  ambiguous: string[];
  /** This is the index of `--`, or else the number of arguments. */
  endOfFlags: number;
}

const isFlag = (word: string): boolean => word.length > 1 && word.startsWith('-');

/** Splits `--model=opus`, `-pc` or `-rID` into flags, each with the value that is attached to it. */
function flagsIn(word: string): [name: string, value?: string][] {
  if (word.startsWith('--')) return [word.split(/=(.*)/s, 2) as [string, string?]];
  const [name, rest] = [word.slice(0, 2), word.slice(2)];
  return rest && arityOf(name) === 'none' ? [[name], ...flagsIn(`-${rest}`)] : [[name, rest || undefined]];
}

export function parseCliArguments(args: string[]): CliArguments {
  const parsed: CliArguments = { flags: new Map(), operands: [], ambiguous: [], endOfFlags: args.length };
  let open: { name: string; arity: Arity | undefined; needsValue: boolean } | undefined;

  for (const [index, word] of args.entries()) {
    // A required value may itself begin with a dash.
    if (open && (open.needsValue || !isFlag(word))) {
      if (open.arity) parsed.flags.set(open.name, word);
      else parsed.ambiguous.push(word);
      open = open.arity === 'one' || open.arity === 'optional' ? undefined : { ...open, needsValue: false };
    } else if (word === '--') {
      return { ...parsed, operands: [...parsed.operands, ...args.slice(index + 1)], endOfFlags: index };
    } else if (isFlag(word)) {
      for (const [name, value] of flagsIn(word)) {
        const arity = arityOf(name);
        parsed.flags.set(name, value);
        const isComplete = arity === 'none' || value !== undefined;
        open = isComplete ? undefined : { name, arity, needsValue: arity === 'one' || arity === 'list' };
      }
    } else parsed.operands.push(word);
  }
  return parsed;
}
