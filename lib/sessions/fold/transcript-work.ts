import type { SessionEvent } from '@/lib/events/event';
import { type Outcome, outcomeOfEnding } from './outcome';
import { closeTurn, foldWork, openTurn, type Work } from './work';

const CONTINUING_STOP_REASONS = new Set(['tool_use', 'pause_turn']);

function outcomeIn({ meta, key, subagent }: SessionEvent, work: Work, isUnattended: boolean): Outcome | undefined {
  if (subagent) return undefined;
  if (meta.kind === 'user' && meta.role === 'interruption') {
    return { status: 'interrupted', reason: { code: 'interrupted', duringTool: work.calls.length > 0 } };
  }
  if ('ending' in meta && meta.ending) {
    // A person can run a slash command while a turn goes on, and sees for themselves if it or their prompt is refused.
    if (!isUnattended && (meta.ending.startsWith('command_') || meta.ending.startsWith('prompt_'))) return undefined;
    return outcomeOfEnding(meta.ending, key);
  }
  if (meta.kind !== 'assistant') return undefined;
  if (meta.stopReason === 'refusal') return outcomeOfEnding('refusal', key);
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
export function foldTranscriptWork(work: Work, event: SessionEvent, isUnattended: boolean): Work {
  const outcome = outcomeIn(event, work, isUnattended);
  if (outcome) return closeTurn(event.meta.kind === 'user' ? foldWork(work, event) : work, outcome);
  // A wake-up or a finished task begins a turn with a note and no prompt.
  if (work.wakeUp && event.meta.kind === 'user' && event.meta.role === 'note' && !event.subagent) return openTurn(work);
  const isPrompt = event.meta.kind === 'user' && event.meta.role === 'prompt' && !event.subagent;
  // The CLI saves its total as it exits. A last tool result can still follow that.
  const hasExited =
    event.meta.kind === 'saved_total' || (work.hasExited && !isPrompt && event.meta.kind !== 'assistant');
  return { ...foldWork(isPrompt ? { ...work, calls: [] } : work, event), hasExited };
}
