import type { Meta, MetaOf } from '@/lib/wire/meta';
import type { Reason } from '../status/reason';

export interface Outcome {
  status: 'succeeded' | 'failed' | 'interrupted';
  reason?: Reason;
  /** The event whose text explains the reason. */
  detailKey?: string;
}

export interface ApiError {
  error: string;
  httpStatus?: number;
}

export interface UsageLimit {
  window?: string;
  resetsAt?: number;
}

function failureOf(result: MetaOf<'result'>, apiError?: ApiError, limit?: UsageLimit): Reason {
  if (result.subtype === 'error_max_turns') return { code: 'max_turns' };
  if (result.subtype === 'error_max_budget_usd') return { code: 'max_budget' };
  if (limit) return { code: 'usage_limit', ...limit };
  const httpStatus = result.httpStatus ?? apiError?.httpStatus;
  if (apiError || httpStatus || result.terminalReason === 'api_error') {
    const error = result.error === 'connection_failed' ? result.error : (apiError?.error ?? result.error);
    return { code: 'api_error', error, httpStatus };
  }
  if (result.denials.length > 0) return { code: 'denied', tools: [...new Set(result.denials.map(({ tool }) => tool))] };
  return { code: 'error_result', kind: result.error ?? (result.subtype === 'success' ? undefined : result.subtype) };
}

/** Either of `subtype` and `is_error` can say success on a run that failed, so both must. */
export function outcomeOf(result: MetaOf<'result'>, key: string, apiError?: ApiError, limit?: UsageLimit): Outcome {
  if (result.terminalReason?.startsWith('aborted')) {
    return {
      status: 'interrupted',
      reason: { code: 'interrupted', duringTool: result.terminalReason === 'aborted_tools' },
    };
  }
  if (result.subtype === 'success' && !result.isError) return { status: 'succeeded' };
  return { status: 'failed', reason: failureOf(result, apiError, limit), detailKey: key };
}

/** Returns true for a failed turn, an API error or a failed exit. */
export function isErrorEvent(meta: Meta): boolean {
  if (meta.kind === 'result') return outcomeOf(meta, '').status === 'failed';
  return meta.kind === 'assistant' ? meta.error !== undefined : meta.kind === 'exit' && meta.code !== 0;
}
