'use client';

import { useQueryState } from 'nuqs';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '@/app/_ui/controls';
import { exactTime } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Panel } from '@/app/_ui/panel';
import { firstLine } from '@/lib/format';
import { Call } from './call';
import { arrange, type Entry, type TextEntry } from './entries';
import { Marker } from './marker';
import { Block, Fold, Withheld } from './parts';
import { type LoadedEvents, useEvents } from './use-events';

const EVENTS_AT_ONCE = 1000;

function Text({ entry: { type, text, event } }: { entry: TextEntry }): ReactNode {
  const body = text ?? <Withheld event={event} />;
  if (type === 'answer') return <p className="wrap-anywhere max-w-[52rem] whitespace-pre-wrap px-2 py-1.5">{body}</p>;
  if (type === 'prompt') {
    return (
      <div className="m-2 border-line-strong border-l-2 pl-3">
        <p className="text-faint text-small">
          {event.subagent ? 'Subagent’s task' : 'Prompt'} · {exactTime(event.at)}
        </p>
        <p className="wrap-anywhere whitespace-pre-wrap font-medium">{body}</p>
      </div>
    );
  }
  const label = type === 'thinking' ? 'Thinking' : 'Note from the CLI';
  return (
    <Fold summary={<span className="truncate text-faint">{`${label}: ${firstLine(text ?? '', 200)}`}</span>}>
      <Block label={label}>{text ?? ''}</Block>
    </Fold>
  );
}

const holds = (entry: Entry, key: string | null): boolean =>
  entry.event.key === key || (entry.type === 'call' && entry.children.some((child) => holds(child, key)));

const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'center' });

function Entries({ entries, isLive }: { entries: Entry[]; isLive: boolean }): ReactNode {
  const [linked] = useQueryState('event');
  const textBefore = (index: number): string | undefined =>
    entries
      .slice(Math.max(0, index - 20), index)
      .findLast(({ event }) => event.meta.kind === 'assistant' && event.content?.text)?.event.content?.text;
  return (
    <ol>
      {entries.map((entry, index) => (
        <li
          key={entry.key}
          ref={entry.event.key === linked ? reveal : undefined}
          aria-current={entry.event.key === linked || undefined}
          className="rounded-control [contain-intrinsic-size:auto_1.75rem] [content-visibility:auto] aria-[current]:bg-active/8"
        >
          {entry.type === 'call' && (
            <Call call={entry} isLive={isLive} isLinked={holds(entry, linked)}>
              {entry.children.length > 0 && (
                <div className="border-l pl-1">
                  <Entries entries={entry.children} isLive={isLive} />
                </div>
              )}
            </Call>
          )}
          {entry.type === 'marker' && <Marker event={entry.event} saidBefore={textBefore(index)} />}
          {entry.type !== 'call' && entry.type !== 'marker' && <Text entry={entry} />}
        </li>
      ))}
    </ol>
  );
}

function Conversation({
  loaded: { events, hasMore },
  isLive,
  onMore,
}: {
  loaded: LoadedEvents;
  isLive: boolean;
  onMore(): void;
}): ReactNode {
  const { entries, unknown } = useMemo(() => arrange(events), [events]);
  return (
    <div className="p-2">
      {entries.length === 0 && <p className="p-2 text-soft">Nothing has been said{isLive && ' yet'}.</p>}
      {events.every(({ content }) => !content) && events.some(({ withheld }) => withheld === 'setting') && (
        <p className="p-2 text-faint">
          The host sent no text for this session. Its agent does with <code>--content full</code>.
        </p>
      )}
      <Entries entries={entries} isLive={isLive} />
      {hasMore && (
        <Button className="m-2" onClick={onMore}>
          Show later events
        </Button>
      )}
      {unknown.size > 0 && (
        <p className="wrap-anywhere mx-2 mt-2 border-t pt-2 text-faint text-small">
          Events of unknown types: {[...unknown].map(([type, count]) => `${type} ×${count}`).join(', ')}
        </p>
      )}
    </div>
  );
}

export function Transcript({ sessionId, isLive }: { sessionId: string; isLive: boolean }): ReactNode {
  const [wanted, setWanted] = useState(EVENTS_AT_ONCE);
  const query = useEvents(sessionId, wanted);
  return (
    <Panel title="Transcript">
      <Loaded query={query}>
        {(loaded) => <Conversation loaded={loaded} isLive={isLive} onMore={() => setWanted(wanted + EVENTS_AT_ONCE)} />}
      </Loaded>
    </Panel>
  );
}
