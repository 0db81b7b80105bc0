import type { ReactNode } from 'react';
import { Ago, exactTime } from '@/app/_ui/figures';
import { PanelNote } from '@/app/_ui/panel';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import type { TranscriptEvent } from '@/lib/views/sessions/events';

export function DroppedNote({ isWhole }: { isWhole?: boolean }): ReactNode {
  return (
    <PanelNote>
      This session’s {isWhole ? 'events' : 'earlier events'} have been dropped for their age. Its status, output and
      cost still count them.
    </PanelNote>
  );
}

/** Says why a part of the transcript is not there. */
export function MissingNotes({
  session: { purgedAt, expiredUpTo, droppedUpTo },
  events,
}: {
  session: SessionDetail;
  events: TranscriptEvent[];
}): ReactNode {
  // Dropping events also sets `expiredUpTo`, which need not concern the events that are left.
  const hasExpired = expiredUpTo !== null && (droppedUpTo === 0 || events.some(({ at }) => at <= expiredUpTo));
  return (
    <>
      {events.every(({ content }) => !content) && events.some(({ withheld }) => withheld === 'setting') && (
        <PanelNote>
          The host sent no text for this session. Its agent does with <code>--content full</code>.
        </PanelNote>
      )}
      {purgedAt && (
        <PanelNote>
          An admin purged this session’s content <Ago at={purgedAt} />.
        </PanelNote>
      )}
      {!purgedAt && hasExpired && (
        <PanelNote>Content that arrived by {exactTime(expiredUpTo)} has been dropped for its age.</PanelNote>
      )}
      {droppedUpTo > 0 && <DroppedNote />}
    </>
  );
}
