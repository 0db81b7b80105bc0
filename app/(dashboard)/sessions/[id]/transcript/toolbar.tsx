'use client';

import { useQuery } from '@tanstack/react-query';
import { ArrowDownToLine, ArrowUpToLine, ChevronDown, ChevronUp, CircleX, Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '@/app/_data/api';
import { useDebounced } from '@/app/_data/use-debounced';
import { Button, choicesOf, IconButton, Select, TextInput } from '@/app/_ui/controls';
import { formatCount } from '@/lib/base/format';
import { type Params, sessionPath, withParams } from '@/lib/base/paths';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import type { Mark, Marks } from '@/lib/views/sessions/marks';
import { useErrors, useTimeline } from '../use-summaries';
import { useHighlight } from './use-highlight';
import type { TranscriptState } from './use-transcript';

type Search = (params?: Params) => Promise<Marks>;

const searchIn =
  (sessionId: string, q?: string): Search =>
  (params) =>
    api(withParams(`${sessionPath(sessionId)}/marks`, { q, ...params }));

/** Goes to the next or previous mark, and wraps around. If `known` is incomplete, it asks the server. */
async function goToMark(
  { currentSeq, goTo }: TranscriptState,
  known: Marks,
  search: Search,
  isBack: boolean,
): Promise<void> {
  const seq = currentSeq();
  const marks = async (params: Params): Promise<Mark[]> => (known.isCut ? await search(params) : known).items;
  const mark = isBack
    ? ((await marks({ before: seq })).findLast((one) => one.seq < seq) ??
      (await marks({ before: Number.MAX_SAFE_INTEGER })).at(-1))
    : ((await marks({ after: seq })).find((one) => one.seq > seq) ?? known.items[0]);
  if (mark) goTo({ key: mark.key });
}

function countOf({ items, isCut }: Marks, seq: number): string {
  const position = items.findIndex((mark) => mark.seq === seq) + 1;
  return `${position > 0 ? `${formatCount(position)} of ` : ''}${formatCount(items.length)}${isCut ? '+' : ''}`;
}

function Find({
  sessionId,
  transcript,
  root,
}: {
  sessionId: string;
  transcript: TranscriptState;
  root: Element | null;
}): ReactNode {
  const [typed, setTyped] = useState('');
  const text = useDebounced(typed);
  const { data: found } = useQuery({
    queryKey: ['find', sessionId, text],
    queryFn: () => searchIn(sessionId, text)(),
    enabled: text !== '',
    meta: { sessionId, isCostly: true },
  });
  useHighlight(root, text);
  const next = async (isBack: boolean): Promise<void> => {
    const search = searchIn(sessionId, typed);
    if (typed) await goToMark(transcript, (typed === text && found) || (await search()), search, isBack);
  };
  return (
    <search className="flex items-center gap-1">
      <TextInput
        type="search"
        aria-label="Find in the session"
        placeholder="Find"
        maxLength={256}
        className="w-40"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key, shiftKey }) => key === 'Enter' && next(shiftKey)}
      />
      <span role="status" className="px-1 text-faint text-small tabular-nums empty:hidden">
        {found && (found.items.length > 0 ? countOf(found, transcript.currentSeq()) : 'None')}
      </span>
      {found && found.items.length > 0 && (
        <>
          <IconButton icon={ChevronUp} label="Previous match" onClick={() => next(true)} />
          <IconButton icon={ChevronDown} label="Next match" onClick={() => next(false)} />
        </>
      )}
    </search>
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
  const errors = useErrors(session).data;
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
      {errors && errors.items.length > 0 && (
        <Button onClick={({ shiftKey }) => goToMark(transcript, errors, searchIn(id), shiftKey)}>
          <CircleX className="size-3.5 text-bad" aria-hidden /> Next error{' '}
          <span className="font-normal text-faint tabular-nums">{countOf(errors, transcript.currentSeq())}</span>
        </Button>
      )}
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
