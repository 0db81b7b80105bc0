'use client';

import { useQuery, useQueryClient } from '@tanstack/react-query';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { useDebounced } from '@/app/_data/use-debounced';
import { IconButton, TextInput } from '@/app/_ui/controls';
import type { Marks } from '@/lib/views/sessions/marks';
import { describePosition, nextMark, searchIn } from './marks';
import type { Match } from './matches';
import { useHighlight } from './use-highlight';
import type { TranscriptState } from './use-transcript';

interface Props {
  sessionId: string;
  transcript: TranscriptState;
  root: Element | null;
}

export function Find({ sessionId, transcript, root }: Props): ReactNode {
  const client = useQueryClient();
  const [typed, setTyped] = useState('');
  const [stepError, setStepError] = useState<Error>();
  const lastStep = useRef<Promise<Match | undefined>>(undefined);
  const text = useDebounced(typed);
  const queryFor = (q: string): { queryKey: string[]; queryFn(): Promise<Marks>; meta: Record<string, unknown> } => ({
    queryKey: ['find', sessionId, q],
    queryFn: () => searchIn(sessionId, q)(),
    meta: { sessionId, isCostly: true },
  });
  const query = useQuery({ ...queryFor(text), enabled: text !== '' });
  useHighlight(root, text, transcript.rowMatch);
  const match = transcript.match?.text === typed ? transcript.match : undefined;

  async function matchAfter(from: Match | undefined, isBack: boolean): Promise<Match | undefined> {
    const hit = (from?.hit ?? 0) + (isBack ? -1 : 1);
    if (from && hit >= 0 && hit < from.mark.hits) return { ...from, hit };
    const known = typed === text && query.isSuccess ? query.data : await client.query(queryFor(typed));
    // A new search includes the event that the reader is at.
    const seq = from?.mark.seq ?? transcript.currentSeq() - (isBack ? 0 : 0.5);
    const mark = await nextMark(seq, known, searchIn(sessionId, typed), isBack);
    return mark && { text: typed, mark, hit: isBack ? mark.hits - 1 : 0 };
  }

  /** Each step starts from the one before it, even if that is still loading, and only the last one scrolls. */
  async function step(isBack: boolean): Promise<void> {
    if (!typed) return;
    setStepError(undefined);
    const own = (lastStep.current ?? Promise.resolve(match)).then((from) => matchAfter(from, isBack));
    lastStep.current = own;
    const next = await own.catch((error: Error) => void (lastStep.current === own && setStepError(error)));
    if (lastStep.current !== own) return;
    lastStep.current = undefined;
    if (next) transcript.goToMatch(next);
  }

  const error = stepError ?? query.error;
  const found = error ? undefined : query.data;
  return (
    <search className="flex flex-wrap items-center gap-1">
      <TextInput
        type="search"
        aria-label="Find in the session"
        placeholder="Find"
        maxLength={256}
        className="w-40"
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          setStepError(undefined);
          lastStep.current = undefined;
        }}
        onKeyDown={({ key, shiftKey, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && step(shiftKey)}
      />
      <span role="status" className="px-1 text-faint text-small tabular-nums empty:hidden">
        {found && (found.items.length > 0 ? describePosition(found, match?.mark.seq, match?.hit) : 'None')}
      </span>
      {error && (
        <span role="alert" title={error.message} className="px-1 text-bad text-small">
          The search failed. Press Enter to try again.
        </span>
      )}
      {found && found.items.length > 0 && (
        <>
          <IconButton icon={ChevronUp} label="Previous match" onClick={() => step(true)} />
          <IconButton icon={ChevronDown} label="Next match" onClick={() => step(false)} />
        </>
      )}
    </search>
  );
}
