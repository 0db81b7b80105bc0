'use client';

import { ArrowDown } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Button } from '@/app/_ui/controls';
import { Ago, exactTime } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { sum } from '@/lib/base/collections';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { useSteps } from '../use-summaries';
import type { CallContext } from './call';
import { RowView } from './row';
import { RowList } from './row-list';
import { Toolbar } from './toolbar';
import type { Edge } from './use-event-window';
import type { TranscriptState } from './use-transcript';

function Conversation({ session, transcript }: { session: SessionDetail; transcript: TranscriptState }): ReactNode {
  const { query, rows, events, unknown, isFollowing, goTo } = transcript;
  const subagents = useSteps(session).data?.subagents ?? [];
  const [hasEarlier, hasLater] = [query.data?.previousCursor != null, query.data?.nextCursor != null];
  const isIdle = !query.isFetching && !query.isError;
  const edges = useMemo(
    (): Edge[] =>
      isIdle ? [...(hasEarlier ? (['earlier'] as const) : []), ...(hasLater ? (['later'] as const) : [])] : [],
    [isIdle, hasEarlier, hasLater],
  );
  const onUserScroll = (isAtEnd: boolean): void => {
    // The end of the list is not the end of the session while more can be loaded or a jump is loading.
    if (!query.isPlaceholderData && !(isAtEnd && hasLater)) transcript.setFollowing(isAtEnd);
  };
  const context: CallContext = {
    unanswered: hasLater ? 'unknown' : session.waiting ? 'waiting' : session.live ? 'running' : 'lost',
    subagentUsd: ({ key, result, children }) => {
      const ids = [key, result?.agentId, children[0]?.event.subagent?.agentId];
      return sum(subagents.flatMap(({ id, listCostUsd }) => (ids.includes(id) ? listCostUsd : [])));
    },
  };

  return (
    <>
      {events.every(({ content }) => !content) && events.some(({ withheld }) => withheld === 'setting') && (
        <PanelNote>
          The host sent no text for this session. Its agent does with <code>--content full</code>.
        </PanelNote>
      )}
      {session.purgedAt ? (
        <PanelNote>
          An admin purged this session’s content <Ago at={session.purgedAt} />.
        </PanelNote>
      ) : (
        session.expiredUpTo && (
          <PanelNote>Content that arrived by {exactTime(session.expiredUpTo)} has been dropped for its age.</PanelNote>
        )
      )}
      {transcript.isLinkBroken && <PanelNote>The linked event is not one that this transcript shows.</PanelNote>}
      <div className="relative">
        {rows.length === 0 && !hasLater && (
          <p className="absolute p-gutter text-soft">Nothing has been said{session.live && ' yet'}.</p>
        )}
        <RowList {...transcript} edges={edges} onNear={transcript.extend} onUserScroll={onUserScroll}>
          {(row) => (
            <RowView row={row} context={context} onToggle={transcript.toggle} onLink={(key) => goTo({ key })} />
          )}
        </RowList>
        {session.live && !isFollowing && (
          <Button className="absolute right-8 bottom-3 shadow-md" onClick={() => goTo('end')}>
            <ArrowDown className="size-3.5" aria-hidden /> Follow
          </Button>
        )}
      </div>
      {unknown.size > 0 && (
        <PanelNote>
          Events of unknown types: {[...unknown].map(([type, count]) => `${type} ×${count}`).join(', ')}
        </PanelNote>
      )}
    </>
  );
}

export function Transcript({
  session,
  transcript,
}: {
  session: SessionDetail;
  transcript: TranscriptState;
}): ReactNode {
  const [root, setRoot] = useState<HTMLElement | null>(null);
  const { scrollRequest } = transcript;
  useEffect(() => {
    if (scrollRequest?.align === 'center') root?.scrollIntoView({ block: 'nearest' });
  }, [scrollRequest, root]);

  return (
    <Panel title="Transcript" aside={<Toolbar session={session} transcript={transcript} root={root} />}>
      <div ref={setRoot} className="scroll-mt-28 scroll-mb-4">
        <Loaded query={transcript.query}>{() => <Conversation session={session} transcript={transcript} />}</Loaded>
      </div>
    </Panel>
  );
}
