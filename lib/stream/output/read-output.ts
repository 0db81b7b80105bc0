// Adds what each tool call produced to its result. That needs the call's input, which came in an earlier message.
import { createHash } from 'node:crypto';
import type { ToolResult } from '@/lib/wire/meta';
import type { CallOutput, FileEdit } from '@/lib/wire/output';
import type { Translation } from '../messages/translation';
import { keyedHash, type Privacy } from '../privacy';
import { type Fields, fields, type Message, text } from '../raw';
import { redact } from '../redact';
import { linesInInput, linesInResult } from './edits';
import { type GitIntent, gitIntentOf, gitResultOf } from './git';

interface OpenCall {
  id: string;
  edit?: FileEdit;
  git?: GitIntent;
}

/** This is saved with a file's offset, so it holds no path or command. */
export interface OutputState {
  /** The calls that may produce something, and have no result yet. */
  calls: OpenCall[];
  /** The branch of the last commit or push, from which a pull request would be opened. */
  branchHash?: string;
}

export const NO_OUTPUT_STATE: OutputState = { calls: [] };

const MAX_OPEN_CALLS = 100;

function openCallOf(id: string, tool: string, input: Fields, privacy: Privacy): OpenCall | [] {
  const lines = linesInInput(tool, input);
  const path = text(input.file_path ?? input.notebook_path);
  if (lines && path) return { id, edit: { fileHash: keyedHash(path, privacy.hashKey), ...lines, isEstimate: true } };
  const git = gitIntentOf(tool, input);
  return git ? { id, git } : [];
}

function editOf(call: OpenCall | undefined, details: Fields, privacy: Privacy): FileEdit | undefined {
  const lines = linesInResult(details);
  const path = text(details.filePath);
  if (!lines || !path) return call?.edit;
  if (lines.added + lines.removed === 0 && details.type !== 'create') return undefined;
  return { fileHash: call?.edit?.fileHash ?? keyedHash(path, privacy.hashKey), ...lines };
}

function outputOf(
  state: OutputState,
  { id, isError }: ToolResult,
  printed: string,
  details: Fields,
  privacy: Privacy,
): CallOutput | undefined {
  const call = state.calls.find((open) => open.id === id);
  const { commits, branch, pullRequest } = gitResultOf(call?.git ?? {}, details, printed, isError);
  const branchHash = branch && createHash('sha256').update(branch).digest('base64url').slice(0, 16);
  const isShareable = pullRequest && redact(pullRequest.url, privacy.patterns) === pullRequest.url;
  const output = {
    edit: isError ? undefined : editOf(call, details, privacy),
    commits,
    branchHash,
    pullRequests: isShareable
      ? [{ url: pullRequest.url, branchHash: pullRequest.isNew ? (branchHash ?? state.branchHash) : undefined }]
      : undefined,
  };
  return Object.values(output).some(Boolean) ? output : undefined;
}

export function readOutput(
  state: OutputState,
  translation: Translation,
  message: Message,
  privacy: Privacy,
): [OutputState, Translation] {
  const { meta, content } = translation;
  if (meta.kind === 'assistant') {
    const opened = meta.calls.flatMap(({ id, name }, index) =>
      openCallOf(id, name, fields(content?.inputs?.[index]?.input), privacy),
    );
    return [{ ...state, calls: [...state.calls, ...opened].slice(-MAX_OPEN_CALLS) }, translation];
  }
  if (meta.kind !== 'user' || meta.results.length === 0) return [state, translation];

  // A message has one set of details, so they cannot be matched to one of several results.
  const details = meta.results.length === 1 ? fields(message.tool_use_result ?? message.toolUseResult) : {};
  const results = meta.results.map((result, index) => ({
    ...result,
    produced: outputOf(state, result, content?.outputs?.[index]?.text ?? '', details, privacy),
  }));
  return [
    {
      calls: state.calls.filter((call) => !results.some(({ id }) => id === call.id)),
      branchHash: results.findLast(({ produced }) => produced?.branchHash)?.produced?.branchHash ?? state.branchHash,
    },
    { ...translation, meta: { ...meta, results } },
  ];
}
