import type { SessionEvent } from '@/lib/events/event';
import { endingOfStopReason } from '@/lib/stream/messages/ending';
import type { MetaOf } from '@/lib/wire/meta';
import { type Outcome, outcomeOfEnding } from './outcome';
import { closeTurn, foldWork, openTurn, type Work } from './work';

const CONTINUING_STOP_REASONS = new Set(['tool_use', 'pause_turn']);

function outcomeIn({ meta, key, subagent }: SessionEvent, work: Work, isUnattended: boolean): Outcome | undefined {
  if (subagent) return undefined;
  if (meta.kind === 'user' && meta.role === 'interruption') {
    return { status: 'interrupted', reason: { code: 'interrupted', duringTool: work.calls.length > 0 } };
  }
  if (meta.kind === 'saved_total' && work.turnOpen && work.announcedEnding)
    return outcomeOfEnding(work.announcedEnding, work.lastKey ?? key);
  if ('ending' in meta && meta.ending) {
    // A person can run a slash command while a turn goes on, and sees for themselves if it or their prompt is refused.
    if (!isUnattended && (meta.ending.startsWith('command_') || meta.ending.startsWith('prompt_'))) return undefined;
    return outcomeOfEnding(meta.ending, key);
  }
  if (meta.kind !== 'assistant') return undefined;
  if (meta.error) {
    return {
      status: 'failed',
      reason: { code: 'api_error', error: meta.error, httpStatus: meta.httpStatus },
      detailKey: key,
    };
  }
  // The CLI tries again after these, so they end an unattended turn only if it then exits.
  if (isUnattended && endingOfStopReason(meta.stopReason)) return undefined;
  // Old releases leave the stop reason out, and then a reply that calls no tool is the only sign of an end.
  const isLast =
    meta.stopReason === undefined ? work.calls.length === 0 : !CONTINUING_STOP_REASONS.has(meta.stopReason);
  return !meta.synthetic && meta.calls.length === 0 && isLast ? { status: 'succeeded' } : undefined;
}

/** A background task or a wake-up begins a turn with a note, and not with a prompt. */
function afterNote(work: Work, { at }: SessionEvent, { isFromTask }: MetaOf<'user'>): Work {
  const isWakeUpDue = work.wakeUp !== undefined && at >= work.wakeUp.at;
  if (isWakeUpDue) return openTurn(work);
  return isFromTask ? { ...work, turnOpen: true } : work;
}

/** A transcript has no `init` or `result`, so its turns are read from the conversation itself. */
export function foldTranscriptWork(work: Work, event: SessionEvent, isUnattended: boolean): Work {
  const { meta, subagent } = event;
  const isMain = !subagent;
  const isPrompt = isMain && meta.kind === 'user' && meta.role === 'prompt';
  // The CLI saves its total as it exits. A last tool result can still follow that.
  const hasExited = meta.kind === 'saved_total' || (work.hasExited && !isPrompt && meta.kind !== 'assistant');

  const outcome = outcomeIn(event, work, isUnattended);
  if (outcome) return { ...closeTurn(meta.kind === 'user' ? foldWork(work, event) : work, outcome), hasExited };
  if (isMain && meta.kind === 'user' && meta.role === 'note' && !hasExited) return afterNote(work, event, meta);
  const announcedEnding =
    isMain && meta.kind === 'assistant' && isUnattended
      ? endingOfStopReason(meta.stopReason)
      : isPrompt
        ? undefined
        : work.announcedEnding;
  return { ...foldWork(isPrompt ? { ...work, calls: [], stop: undefined } : work, event), announcedEnding, hasExited };
}
