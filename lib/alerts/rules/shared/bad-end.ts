import { SECOND } from '@/lib/base/time';
import { currentWork } from '@/lib/sessions/fold/state';
import type { Reason } from '@/lib/sessions/status/reason';
import type { RuleConfig, SessionDetection, SessionInput } from '../../rule';
import { causeOfRetries, isRetried } from './api-error';
import { type StatusEvidence, statusEvidence } from './status-evidence';

export const followsRetries = (reason: Reason): boolean => reason.code === 'api_error' && isRetried(reason);

function causeOf(reason: Reason): string {
  if (reason.code === 'api_error')
    return isRetried(reason) ? causeOfRetries(reason) : `${reason.code} ${reason.httpStatus ?? reason.error}`;
  if (reason.code === 'ending') return `${reason.code} ${reason.name}`;
  if (reason.code === 'error_result') return `${reason.code} ${reason.kind}`;
  return reason.code === 'no_turn' ? `${reason.code} ${reason.fault}` : reason.code;
}

/** Detects a session whose last turn ended with the `wanted` status. */
export function badEnd(
  wanted: 'failed' | 'lost',
  { state, derived }: SessionInput,
  { closeAfterSeconds }: RuleConfig<'closeAfterSeconds'>,
): SessionDetection<StatusEvidence>[] {
  const work = currentWork(state);
  // A run that takes input is idle after a failed turn, and has not recovered until a later turn succeeds.
  const { status: shown, reason, detailKey } = derived.live ? (work.outcome ?? derived) : derived;
  // A run that a limit stopped counts as failed, because no person chose to stop it.
  const status = reason?.code === 'stopped' && reason.by !== 'stop' ? 'failed' : shown;
  if (status !== wanted || !reason) return [];
  return [
    {
      cause: causeOf(reason),
      isByProject: !followsRetries(reason),
      evidence: statusEvidence(reason),
      since: 'since' in reason ? reason.since : state.progressAt,
      eventKey: detailKey ?? work.lastKey,
      lastsMs: closeAfterSeconds * SECOND,
    },
  ];
}
