// A person who resumes a session after an unattended run.

import { MINUTE } from '@/lib/base/time';
import { capabilitiesAt, capabilitiesOfEvent } from '@/lib/events/capabilities';
import type { SessionEvent } from '@/lib/events/event';
import type { Run } from './run';
import { currentRun, type SessionState } from './state';
import { NO_SYMPTOMS } from './symptoms';
import type { Work } from './work';

/**
 * A process in mid-turn keeps its status and its controls. A file cannot say that its writer has gone, and there the
 * pause tells a person from a program that only looks like one, whose prompt comes as its turn begins.
 */
function isOver(run: Run, work: Work, at: number): boolean {
  if (work.hasExited || (work.outcome && !work.turnOpen)) return true;
  return !capabilitiesAt(run.source).endsWithProcess && at - run.lastEventAt > MINUTE;
}

/** For an event that only a transcript shows. The run's symptoms end here, or a later run would raise them again. */
export function withTakeOver(state: SessionState, event: SessionEvent): SessionState {
  const { meta, subagent, at } = event;
  const run = currentRun(state);
  const isPrompt = meta.kind === 'user' && meta.role === 'prompt' && !subagent;
  const isFromPerson = isPrompt && capabilitiesOfEvent(event).mayBeAttended && state.facts?.unattended === false;
  if (!run || !isFromPerson || !isOver(run, state.work, at)) return state;
  return { ...state, isTakenOver: true, symptoms: { ...NO_SYMPTOMS, longestStreak: state.symptoms.longestStreak } };
}
