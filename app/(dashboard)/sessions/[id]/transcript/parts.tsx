import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TranscriptEvent } from '@/lib/sessions/read/events';

export function Withheld({ event }: { event: TranscriptEvent }): ReactNode {
  return (
    <span className="text-faint italic">
      {event.withheld === 'spool' ? 'Content dropped: the host had no room to keep or send it.' : 'Text not sent'}
    </span>
  );
}

export function Block({ label, children }: { label: string; children: string }): ReactNode {
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      title={label}
      className="wrap-anywhere max-h-96 overflow-auto whitespace-pre-wrap rounded-control bg-sunken px-3 py-2 leading-4.5"
    >
      {children}
    </pre>
  );
}

interface FoldProps {
  summary: ReactNode;
  /** Until the reader decides otherwise. It may change while the page is open, as when a call fails. */
  startsOpen?: boolean;
  children: ReactNode;
}

/** One line until opened. Its body is built only then, since a long session has thousands. */
export function Fold({ summary, startsOpen = false, children }: FoldProps): ReactNode {
  const [choice, setChoice] = useState<boolean>();
  const isOpen = choice ?? startsOpen;
  return (
    <>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setChoice(!isOpen)}
        className="flex w-full items-center gap-2 rounded-control px-2 py-1 text-left hover:bg-sunken"
      >
        <ChevronRight className={clsx('size-3.5 shrink-0 text-faint', isOpen && 'rotate-90')} aria-hidden />
        {summary}
      </button>
      {isOpen && <div className="mt-1 mr-2 mb-2 ml-7.5 flex flex-col gap-1.5">{children}</div>}
    </>
  );
}
