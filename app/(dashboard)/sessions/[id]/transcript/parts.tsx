import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { withoutEscapes } from '@/lib/stream/wrappers';
import type { TranscriptEvent } from '@/lib/views/sessions/events';

const OMISSION = /(\[redacted\]|\[… (?:\d+ characters )?cut …\])/;

/**
 * Removes terminal escapes, which a sender other than our agent may have left in. It also replaces control characters,
 * since those that change the text's direction could hide a command.
 */
export const printable = (text: string): string =>
  withoutEscapes(text).replace(/(?![\t\n\r])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

/** Shows a session's text, and highlights the places where the agent redacted or cut it. */
export function Verbatim({ children }: { children: string }): ReactNode {
  return printable(children)
    .split(OMISSION)
    .map((part, index) => (
      <Fragment key={index}>
        {index % 2 === 0 ? (
          part
        ) : (
          <span
            className="rounded-sm bg-caution/8 text-caution"
            title={part === '[redacted]' ? 'Redacted on the host' : 'Cut on the host, for its length'}
          >
            {part}
          </span>
        )}
      </Fragment>
    ));
}

export function Withheld({ event }: { event: TranscriptEvent }): ReactNode {
  return (
    <span className="text-faint italic">
      {event.withheld === 'spool' ? 'Content dropped: the host had no room to keep or send it.' : 'Text not sent'}
    </span>
  );
}

const scrollToEnd = (element: HTMLElement | null): void => element?.scrollTo(0, element.scrollHeight);

export function Scroller({
  label,
  className,
  opensAtEnd,
  children,
}: {
  label: string;
  className?: string;
  opensAtEnd?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      ref={opensAtEnd ? scrollToEnd : undefined}
      title={label}
      className={clsx(
        'wrap-anywhere max-h-[var(--box-height,24rem)] overflow-auto whitespace-pre-wrap rounded-control bg-sunken py-2 leading-4.5',
        className,
      )}
    >
      {children}
    </pre>
  );
}

export function Block({ children, ...box }: { label: string; opensAtEnd?: boolean; children: string }): ReactNode {
  return (
    <Scroller {...box} className="px-3">
      <Verbatim>{children}</Verbatim>
    </Scroller>
  );
}

export interface CollapsibleProps {
  isOpen: boolean;
  onToggle(): void;
}

export function Collapsible({
  summary,
  isOpen,
  onToggle,
  children,
}: CollapsibleProps & { summary: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <button
        type="button"
        data-caption
        aria-expanded={isOpen}
        onClick={onToggle}
        className="flex w-full items-center gap-2 rounded-control px-2 py-1 text-left hover:bg-sunken"
      >
        <ChevronRight className={clsx('size-3.5 shrink-0 text-faint', isOpen && 'rotate-90')} aria-hidden />
        {summary}
      </button>
      {isOpen && <div className="flex flex-col gap-1.5 pt-1 pr-2 pb-2 pl-7.5 empty:hidden">{children}</div>}
    </>
  );
}
