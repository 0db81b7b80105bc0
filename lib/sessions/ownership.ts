// Decides which events make a session someone's own. A person owns a session once they have worked in it interactively
// on a host of theirs.
import { compoundKey, mergeBy } from '@/lib/base/collections';
import { capabilitiesOfEvent } from '@/lib/events/capabilities';
import type { ReceivedEvent, SessionEvent } from '@/lib/events/event';

export interface Claim {
  sessionId: string;
  personId: string;
  /** An event says that a person was at the keyboard. Otherwise the claim holds unless the session is unattended. */
  isCertain: boolean;
}

/** Most events do not say who wrote them: only the first of a process does, and an old CLI's never do. */
function attendanceIn(event: SessionEvent): 'certain' | 'possible' | undefined {
  const { meta, context } = event;
  if (!capabilitiesOfEvent(event).mayBeAttended) return undefined;
  const isUnattended = meta.kind === 'wait' ? meta.isUnattended : context?.unattended;
  if (isUnattended !== undefined) return isUnattended ? undefined : 'certain';
  return ['user', 'assistant', 'title', 'wait'].includes(meta.kind) ? 'possible' : undefined;
}

export function claimsIn(received: ReceivedEvent[], sources: { id: string; personId: string | null }[]): Claim[] {
  const personOf = new Map(sources.map(({ id, personId }) => [id, personId]));
  const claims = received.flatMap(({ sessionId, sourceId, event }) => {
    const personId = personOf.get(sourceId);
    const attendance = personId && attendanceIn(event);
    return personId && attendance ? { sessionId, personId, isCertain: attendance === 'certain' } : [];
  });
  return mergeBy(
    claims,
    ({ sessionId, personId }) => compoundKey(sessionId, personId),
    (first, later) => (later.isCertain ? later : first),
  );
}
