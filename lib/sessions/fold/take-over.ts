// Detects that a person has resumed a session after an unattended run.

import { MINUTE } from '@/lib/base/time';
import { capabilitiesAt, capabilitiesOfEvent } from '@/lib/events/capabilities';
import type { SessionEvent } from '@/lib/events/event';
import type { Run } from './run';
import { currentRun, type SessionState } from './state';
import { NO_SYMPTOMS } from './symptoms';
import type { Work } from './work';

/**
 * A process in mid-turn keeps its status and its controls. A log file cannot show that its process has ended, so there
 * a pause is required: a program's own prompt is written just as its turn begins.
 */
function isOver(run: Run, work: Work, at: number): boolean {
  if (work.hasExited || (work.outcome && !work.turnOpen)) return true;
  return !capabilitiesAt(run.source).endsWithProcess && at - run.lastEventAt > MINUTE;
}

/**
 * Call this for an event that only a transcript shows. It clears the run's symptoms, or a later run would raise them
 * again.
 */
export function withTakeOver(state: SessionState, event: SessionEvent): SessionState {
  const { meta, subagent, at } = event;
  const run = currentRun(state);
  const isPrompt = meta.kind === 'user' && meta.role === 'prompt' && !subagent;
  const isFromPerson = isPrompt && capabilitiesOfEvent(event).mayBeAttended && state.facts?.unattended === false;
  if (!run || !isFromPerson || !isOver(run, state.work, at)) return state;
  return { ...state, isTakenOver: true, symptoms: { ...NO_SYMPTOMS, longestStreak: state.symptoms.longestStreak } };
}
