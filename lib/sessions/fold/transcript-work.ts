import type { SessionEvent } from '@/lib/events/event';
import type { Outcome } from './outcome';
import { closeTurn, foldWork, type Work } from './work';

const CONTINUING_STOP_REASONS = new Set(['tool_use', 'pause_turn']);

function outcomeIn({ meta, key, subagent }: SessionEvent, work: Work): Outcome | undefined {
  if (subagent) return undefined;
  if (meta.kind === 'user' && meta.role === 'interruption') {
    return { status: 'interrupted', reason: { code: 'interrupted', duringTool: work.calls.length > 0 } };
  }
  if (meta.kind !== 'assistant') return undefined;
  if (meta.error) {
    return {
      status: 'failed',
      reason: { code: 'api_error', error: meta.error, httpStatus: meta.httpStatus },
      detailKey: key,
    };
  }
  // Old releases leave the stop reason out, and then a reply that calls no tool is the only sign of an end.
  const isLast =
    meta.stopReason === undefined ? work.calls.length === 0 : !CONTINUING_STOP_REASONS.has(meta.stopReason);
  return !meta.synthetic && meta.calls.length === 0 && isLast ? { status: 'succeeded' } : undefined;
}

/** A transcript has no `init` or `result`, so its turns are read from the conversation itself. */
export function foldTranscriptWork(work: Work, event: SessionEvent): Work {
  const outcome = outcomeIn(event, work);
  if (outcome) return closeTurn(work, outcome);
  const isPrompt = event.meta.kind === 'user' && event.meta.role === 'prompt' && !event.subagent;
  // The CLI saves its total as it exits. A last tool result can still follow that.
  const hasExited =
    event.meta.kind === 'saved_total' || (work.hasExited && !isPrompt && event.meta.kind !== 'assistant');
  return { ...foldWork(isPrompt ? { ...work, calls: [] } : work, event), hasExited };
}
