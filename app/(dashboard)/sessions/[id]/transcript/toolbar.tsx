'use client';

import { ArrowDownToLine, ArrowUpToLine, CircleX, Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, choicesOf, IconButton, Select } from '@/app/_ui/controls';
import { sessionPath } from '@/lib/base/paths';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { useErrors, useTimeline } from '../use-summaries';
import { Find } from './find';
import { describePosition, nextMark, searchIn } from './marks';
import type { TranscriptState } from './use-transcript';

function NextError({ session, transcript }: { session: SessionDetail; transcript: TranscriptState }): ReactNode {
  const errors = useErrors(session).data;
  const [hasFailed, setHasFailed] = useState(false);
  if (!errors || errors.items.length === 0) return null;
  const step = (isBack: boolean): void => {
    setHasFailed(false);
    nextMark(transcript.currentSeq(), errors, searchIn(session.id), isBack).then(
      (mark) => mark && transcript.goTo({ key: mark.key }),
      () => setHasFailed(true),
    );
  };
  return (
    <Button onClick={({ shiftKey }) => step(shiftKey)}>
      <CircleX className="size-3.5 text-bad" aria-hidden /> Next error{' '}
      <span className="font-normal text-faint tabular-nums">
        {hasFailed ? 'could not be loaded' : describePosition(errors, transcript.currentSeq())}
      </span>
    </Button>
  );
}

export function Toolbar({
  session,
  transcript,
  root,
}: {
  session: SessionDetail;
  transcript: TranscriptState;
  root: Element | null;
}): ReactNode {
  const { id } = session;
  const tools = useTimeline(session).data?.tools ?? [];
  return (
    <div className="flex flex-wrap items-center gap-2 text-body text-ink">
      <Find sessionId={id} transcript={transcript} root={root} />
      {tools.length > 0 && (
        <Select
          label="Tool"
          any="Everything"
          choices={choicesOf(tools)}
          value={transcript.tool}
          onChange={transcript.setTool}
        />
      )}
      <NextError session={session} transcript={transcript} />
      <span className="flex">
        <IconButton icon={ArrowUpToLine} label="Go to the start" onClick={() => transcript.goTo('start')} />
        <IconButton icon={ArrowDownToLine} label="Go to the end" onClick={() => transcript.goTo('end')} />
        <a
          download
          href={`/api/v1${sessionPath(id)}/events?format=jsonl`}
          aria-label="Download as JSON Lines"
          title="Download as JSON Lines"
          className="grid size-7 place-items-center rounded-control text-faint hover:bg-sunken hover:text-ink"
        >
          <Download className="size-4" aria-hidden />
        </a>
      </span>
    </div>
  );
}
