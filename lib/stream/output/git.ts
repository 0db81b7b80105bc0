// Finds commits and pull requests. Older releases of the CLI do not report them, and no release does for a subagent in
// a stream, so they are also read from what the command printed.
import { MAX_NAME_LENGTH } from '@/lib/wire/limits';
import type { CallOutput } from '@/lib/wire/output';
import { type Fields, fields, isFields, text } from '../raw';
import { commandOfCall } from '../tool-input';

/** What a call was asked to do. */
export interface GitIntent {
  /** A `quiet` commit prints nothing, so only the command's success shows it. */
  commit?: 'plain' | 'quiet';
  isAmend?: boolean;
  opensPullRequest?: boolean;
}

export interface GitResult {
  commits?: CallOutput['commits'];
  branch?: string;
  pullRequest?: { url: string; isNew: boolean };
}

/** This captures the options of `git commit` that come before any quoted text. */
const COMMIT = /(?:^|[;&|(\n])[ \t]*git(?: -[cC] (?:[^\s"']|"[^"]*"|'[^']*')+)* commit(?![\w-])([^"';&|\n]*)/;
const OPENS_PULL_REQUEST = /(?:^|[;&|(\n])[ \t]*(?:gh pr|glab mr) create\b/;
const PULL_REQUEST_TOOL = /^mcp__.+__create_(?:pull|merge)_request$/;

const PRINTED_COMMIT = /^\[(?:(\S+)|detached HEAD)(?: \(root-commit\))? [0-9a-f]{7,64}\] /gm;
const PRINTED_PULL_REQUEST = /https?:\/\/[^\s"'<>]{1,200}\/(?:pull|merge_requests)\/\d+/;

export function gitIntentOf(tool: string, input: unknown): GitIntent | undefined {
  const command = commandOfCall(tool, input) ?? '';
  const options = COMMIT.exec(command)?.[1];
  const opensPullRequest = OPENS_PULL_REQUEST.test(command) || PULL_REQUEST_TOOL.test(tool) || undefined;
  if (options === undefined) return opensPullRequest && { opensPullRequest };
  const isQuiet = / (?:--quiet|-[a-z]*q)/.test(options) && !command.includes('||');
  return { commit: isQuiet ? 'quiet' : 'plain', isAmend: options.includes('--amend') || undefined, opensPullRequest };
}

/** Keeps only http and https, and drops the parts of an address that can hold a secret. */
function linkOf(given: unknown): string | undefined {
  const url = URL.parse(text(given) ?? '');
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return undefined;
  const link = url.origin + url.pathname;
  return link.length <= MAX_NAME_LENGTH ? link : undefined;
}

/** A command can commit and then fail at a later step, so what it printed counts even if `isError` is true. */
export function gitResultOf(intent: GitIntent, details: Fields, printed: string, isError: boolean): GitResult {
  const { commit, push, pr } = fields(details.gitOperation);
  const shown = intent.commit ? [...printed.matchAll(PRINTED_COMMIT)] : [];
  const count = shown.length || Number(isFields(commit) || (intent.commit === 'quiet' && !isError));
  const isAmend = intent.isAmend || fields(commit).kind === 'amended' || undefined;
  const url = linkOf(fields(pr).url ?? (intent.opensPullRequest && PRINTED_PULL_REQUEST.exec(printed)?.[0]));
  return {
    commits: count > 0 ? { count, isAmend } : undefined,
    branch: text(fields(push).branch) ?? text(fields(commit).branch) ?? shown.at(-1)?.[1],
    pullRequest: url ? { url, isNew: intent.opensPullRequest || fields(pr).action === 'created' } : undefined,
  };
}
