import { createContext, type ReactNode, use } from 'react';
import { TextLink } from '@/app/_ui/controls';
import { eventPath } from '@/lib/base/paths';

/** This is undefined if the transcript is gone, or the reader may not see it. */
export const GoToEventContext = createContext<((target: { key: string }) => void) | undefined>(undefined);

export function useGoToEvent(): (key: string | null) => void {
  const goTo = use(GoToEventContext);
  return (key) => {
    if (key) goTo?.({ key });
  };
}

/** Scrolls the transcript itself, because a plain link would do nothing when the URL already names the event. */
export function EventLink({ sessionId, eventKey }: { sessionId: string; eventKey: string | null }): ReactNode {
  const goTo = use(GoToEventContext);
  if (!goTo || eventKey === null) return null;
  return (
    <TextLink
      href={eventPath(sessionId, eventKey)}
      onNavigate={(navigation) => {
        navigation.preventDefault();
        goTo({ key: eventKey });
      }}
    >
      Show the event
    </TextLink>
  );
}
