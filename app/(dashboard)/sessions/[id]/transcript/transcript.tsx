'use client';

import { ArrowDown } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '@/app/_ui/controls';
import { Loaded } from '@/app/_ui/loaded';
import { Panel, PanelNote } from '@/app/_ui/panel';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { useSteps } from '../use-summaries';
import type { CallContext } from './call';
import { DroppedNote, MissingNotes } from './missing-notes';
import { RowView } from './row';
import { RowList } from './row-list';
import { Toolbar } from './toolbar';
import type { Edge } from './use-event-window';
import type { TranscriptState } from './use-transcript';

function Conversation({ session, transcript }: { session: SessionDetail; transcript: TranscriptState }): ReactNode {
  const { query, rows, events, unknown, isFollowing, goTo } = transcript;
  const subagents = useSteps(session).data?.subagents ?? [];
  const [hasEarlier, hasLater] = [query.data?.previousCursor != null, query.data?.nextCursor != null];
  const edges = useMemo(
    (): Edge[] => [...(hasEarlier ? (['earlier'] as const) : []), ...(hasLater ? (['later'] as const) : [])],
    [hasEarlier, hasLater],
  );
  const loading = query.isFetching ? 'busy' : query.isError ? 'failed' : 'ready';
  const onUserScroll = (isAtEnd: boolean): void => {
    // The end of the list is not the end of the session while more can be loaded or a jump is loading.
    if (!isAtEnd || !(hasLater || query.isPlaceholderData)) transcript.setFollowing(isAtEnd);
  };
  const context: CallContext = {
    unanswered: hasLater ? 'unknown' : session.waiting ? 'waiting' : session.live ? 'running' : 'lost',
    subagentCosts: ({ key, result, children }) => {
      const ids = [key, result?.agentId, children[0]?.event.subagent?.agentId];
      return subagents.filter(({ id }) => ids.includes(id));
    },
  };

  return (
    <>
      <MissingNotes session={session} events={events} />
      {transcript.isLinkBroken && <PanelNote>The linked event is not one that this transcript shows.</PanelNote>}
      <div className="relative">
        {rows.length === 0 && !hasLater && (
          <p className="absolute p-gutter text-soft">Nothing has been said{session.live && ' yet'}.</p>
        )}
        <RowList {...transcript} edges={edges} loading={loading} onNear={transcript.extend} onUserScroll={onUserScroll}>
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
  if (transcript.isDropped)
    return (
      <Panel title="Transcript">
        <DroppedNote isWhole />
      </Panel>
    );
  return (
    <Panel title="Transcript" aside={<Toolbar session={session} transcript={transcript} root={root} />}>
      <div ref={setRoot}>
        <Loaded query={transcript.query}>{() => <Conversation session={session} transcript={transcript} />}</Loaded>
      </div>
    </Panel>
  );
}
