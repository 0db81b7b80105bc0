import type { Meta, MetaOf } from '@/lib/wire/meta';
import type { Doubt } from '../status/doubts';
import { endingOf } from '../status/endings';
import type { Reason } from '../status/reason';

export interface Outcome {
  status: 'succeeded' | 'failed' | 'interrupted';
  reason?: Reason;
  /** The event whose text explains the reason. */
  detailKey?: string;
  doubts?: Doubt[];
}

export interface ApiError {
  error: string;
  httpStatus?: number;
}

export interface UsageLimit {
  window?: string;
  resetsAt?: number;
}

/** What the turn showed before its result. */
export interface TurnFacts {
  apiError?: ApiError;
  limit?: UsageLimit;
  /** The ending that a slash command or a prompt hook announced. */
  announcedEnding?: string;
}

/** These have a reason of their own, because the released API and stored alerts use its code. */
const OWN_REASONS = new Map<string, Reason>([
  ['aborted_streaming', { code: 'interrupted', duringTool: false }],
  ['aborted_tools', { code: 'interrupted', duringTool: true }],
  ['max_turns', { code: 'max_turns' }],
  ['budget_exhausted', { code: 'max_budget' }],
]);

/** Releases that have no `terminal_reason` show these in the subtype. */
const ENDING_OF_SUBTYPE = new Map([
  ['error_max_turns', 'max_turns'],
  ['error_max_budget_usd', 'budget_exhausted'],
  ['error_max_structured_output_retries', 'structured_output_retry_exhausted'],
]);

/** These say too little, so the error that the result reports is the better reason. */
const VAGUE_ENDINGS = new Set(['api_error', 'model_error', 'no_answer', 'answer_cut', 'five_hour_line_reached']);

/** An ending that we do not know is never plain success. */
export function outcomeOfEnding(name: string, eventKey: string): Outcome {
  const ending = endingOf(name);
  if (!ending) return { status: 'succeeded', doubts: [{ code: 'unknown_ending', name, eventKey }] };
  if (ending.status === 'succeeded') return { status: 'succeeded' };
  return { status: ending.status, reason: OWN_REASONS.get(name) ?? { code: 'ending', name }, detailKey: eventKey };
}

function reportedError(result: MetaOf<'result'>, { apiError, limit }: TurnFacts): Reason | undefined {
  if (limit) return { code: 'usage_limit', ...limit };
  const httpStatus = result.httpStatus ?? apiError?.httpStatus;
  if (apiError || httpStatus || result.terminalReason === 'api_error') {
    const error = result.error === 'connection_failed' ? result.error : (apiError?.error ?? result.error);
    return { code: 'api_error', error, httpStatus };
  }
  const tools = [...new Set(result.denials.map(({ tool }) => tool))];
  return tools.length > 0 ? { code: 'denied', tools } : undefined;
}

/** Returns the first sign, in order of trust, that the turn did not simply complete. */
function endingNameOf(result: MetaOf<'result'>, { announcedEnding }: TurnFacts): string | undefined {
  const { subtype = '', terminalReason, ending, steps } = result;
  const names = [
    terminalReason?.startsWith('aborted') && !endingOf(terminalReason) ? 'aborted_streaming' : undefined,
    ENDING_OF_SUBTYPE.get(subtype),
    // A refusal is reported as an API error.
    ending === 'refusal' ? ending : undefined,
    terminalReason,
    ending,
    steps ? undefined : announcedEnding,
  ].filter((name) => name !== undefined && endingOf(name)?.status !== 'succeeded');
  return names.find(endingOf) ?? names[0];
}

export function outcomeOf(result: MetaOf<'result'>, key: string, turn: TurnFacts = {}): Outcome {
  const name = endingNameOf(result, turn);
  // Either of `subtype` and `is_error` can say success on a run that failed, so both must.
  if (result.subtype === 'success' && !result.isError) return outcomeOfEnding(name ?? 'completed', key);
  const known = endingOf(name) ? name : undefined;
  if (known && !VAGUE_ENDINGS.has(known)) return outcomeOfEnding(known, key);

  const reported = reportedError(result, turn);
  if (!reported && known === result.terminalReason && known) return outcomeOfEnding(known, key);
  const kind =
    result.error ?? (known ? undefined : name) ?? (result.subtype === 'success' ? undefined : result.subtype);
  return { status: 'failed', reason: reported ?? { code: 'error_result', kind }, detailKey: key };
}

/** Returns true for a failed turn, an API error or a failed exit. */
export function isErrorEvent(meta: Meta): boolean {
  if (meta.kind === 'result') return outcomeOf(meta, '').status === 'failed';
  return meta.kind === 'assistant' ? meta.error !== undefined : meta.kind === 'exit' && meta.code !== 0;
}
