'use client';

import dynamic from 'next/dynamic';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useRef } from 'react';
import { useApi } from '@/app/_data/api';
import { IfMay, InProject, InSession, useAccess, useMay } from '@/app/_data/rights';
import { Loaded } from '@/app/_ui/loaded';
import { Notice } from '@/app/_ui/notice';
import { sessionPath } from '@/lib/base/paths';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { CommandLog } from './commands/command-log';
import { MessageDialog } from './commands/message-dialog';
import { OpenMessageContext, useMessageDraft } from './commands/use-message-draft';
import { ContentPanel } from './content-panel';
import { ContinuePanel } from './continue-panel';
import { GoToEventContext } from './event-link';
import { Heading } from './heading';
import { OutputPanel } from './output-panel';
import { RequestPanel } from './request/request-panel';
import { SharingPanel } from './sharing-panel';
import { AboutPanel, CostPanel, SetUpPanel } from './side-panels';
import { TimelinePanel } from './timeline-panel';
import { Transcript } from './transcript/transcript';
import { useTranscript } from './transcript/use-transcript';
import { TranscriptLoadingContext } from './use-summaries';
import { Warnings } from './warnings';

/**
 * The chart is loaded later, because its library is large and it sits below the transcript. Without `loading`, the whole
 * page would wait for it, and would lose the keys that are pressed meanwhile.
 */
const StepsChart = dynamic(async () => (await import('./steps-chart')).StepsChart, { loading: () => null });

/**
 * Redirects a placeholder id to the real session, and follows a run into its new session when it is cleared. Both wait
 * while a message is being written, which leaving the page would lose.
 */
function useFollowRun(id: string, session: SessionDetail | undefined, isWriting: boolean): void {
  const router = useRouter();
  const wasCurrent = useRef(false);
  useEffect(() => {
    if (!session || isWriting) return;
    if (session.id !== id) router.replace(sessionPath(session.id));
    else if (session.continuedIn && wasCurrent.current) router.push(sessionPath(session.continuedIn));
    wasCurrent.current = session.commands.length > 0;
  }, [id, session, isWriting, router]);
}

function Sections({ session, children }: { session: SessionDetail; children: ReactNode }): ReactNode {
  return (
    <>
      <Heading session={session} />
      <RequestPanel session={session} />
      <Warnings session={session} />
      <div className="grid items-start gap-section lg:grid-cols-[minmax(0,1fr)_20.5rem]">
        <div className="flex min-w-0 flex-col gap-section">
          <TimelinePanel session={session} />
          {children}
        </div>
        <div className="flex min-w-0 flex-col gap-section">
          <CommandLog session={session} />
          <SharingPanel session={session} />
          <OutputPanel output={session.output} />
          <CostPanel session={session} />
          <IfMay right="content">
            <ContinuePanel session={session} />
          </IfMay>
          <SetUpPanel session={session} />
          <AboutPanel session={session} />
          <IfMay right="manage">
            <ContentPanel session={session} />
          </IfMay>
        </div>
      </div>
    </>
  );
}

function WithTranscript({ session }: { session: SessionDetail }): ReactNode {
  const transcript = useTranscript(session);
  return (
    <TranscriptLoadingContext value={transcript.query.isPending}>
      <GoToEventContext value={transcript.isDropped ? undefined : transcript.goTo}>
        <Sections session={session}>
          <Transcript session={session} transcript={transcript} />
          {!transcript.query.isPending && <StepsChart session={session} />}
        </Sections>
      </GoToEventContext>
    </TranscriptLoadingContext>
  );
}

function WithoutTranscript({ session }: { session: SessionDetail }): ReactNode {
  const isPrivate = useAccess().withheld?.includes('content');
  return (
    <Sections session={session}>
      <StepsChart session={session} />
      <Notice>
        {isPrivate
          ? `This session is private to ${session.owner?.name}. You see its status and cost, and only they can share its text.`
          : 'Your role shows status and cost, and no prompts, commands or output. An admin can change it.'}
      </Notice>
    </Sections>
  );
}

function Body({ session }: { session: SessionDetail }): ReactNode {
  return useMay('content', [session.project]) ? (
    <WithTranscript session={session} />
  ) : (
    <WithoutTranscript session={session} />
  );
}

export function SessionView({ id }: { id: string }): ReactNode {
  const query = useApi<SessionDetail>(sessionPath(id), {}, { sessionId: id, hasRelativeTimes: true });
  const { draft, open, close } = useMessageDraft();
  useFollowRun(id, query.data, draft !== undefined);
  return (
    <Loaded query={query} list={{ href: '/sessions', label: 'Go to the sessions' }}>
      {(session) => (
        <InProject project={session.project}>
          <InSession session={session}>
            <OpenMessageContext value={open}>
              <Body session={session} />
            </OpenMessageContext>
            {draft && <MessageDialog session={session} draft={draft} onClose={close} />}
          </InSession>
        </InProject>
      )}
    </Loaded>
  );
}
