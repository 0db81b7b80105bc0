'use client';

import type { ReactNode } from 'react';
import { Swatch } from '@/app/_ui/chart';
import { formatElapsed, formatShare } from '@/lib/base/format';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import type { Slice, Span, SpanKind } from '@/lib/views/sessions/spans';
import { useGoToEvent } from './event-link';
import { useTimeline } from './use-summaries';

const KINDS: Record<SpanKind, { label: string; colour: string }> = {
  model: { label: 'Model', colour: 'var(--color-series-0)' },
  tool: { label: 'Tools', colour: 'var(--color-series-1)' },
  waiting: { label: 'Waiting', colour: 'var(--color-series-other)' },
};

const describe = ({ label, from, to }: Span): string => `${label} ${formatElapsed(to - from)}`;

/** In a long session a slice holds many short spans, so its background has a band for each kind. */
function backgroundOf({ shares, share }: Slice): string {
  let from = 0;
  const stops = (Object.keys(KINDS) as SpanKind[]).map((kind) => {
    const start = from;
    from += (100 * shares[kind]) / share;
    return `${KINDS[kind].colour} ${start}% ${from}%`;
  });
  return `linear-gradient(${stops.join()})`;
}

export function TimelinePanel({ session }: { session: SessionDetail }): ReactNode {
  const timeline = useTimeline(session).data;
  const linkTo = useGoToEvent();
  if (timeline?.slices.length === 0) return null;
  const { totalMs = { model: 0, tool: 0, waiting: 0 }, slices = [], longest = [] } = timeline ?? {};
  const wholeMs = totalMs.model + totalMs.tool + totalMs.waiting;
  return (
    <section aria-label="Timeline" className="flex flex-col gap-2 rounded-panel border bg-panel px-gutter py-3">
      {/* Screen readers and the keyboard skip this bar, because the text below gives the same figures. */}
      <div aria-hidden className="flex h-4 overflow-clip rounded-sm bg-sunken">
        {slices.map((slice) => (
          <button
            key={slice.from}
            type="button"
            tabIndex={-1}
            title={describe(slice)}
            onClick={() => slice.eventKey && linkTo(slice.eventKey)}
            className="min-w-0 hover:opacity-70"
            style={{ flex: `${slice.share * 1000} 0 0`, background: backgroundOf(slice) }}
          />
        ))}
      </div>
      <div className="flex flex-wrap items-center gap-x-4 text-small text-soft">
        {(Object.keys(KINDS) as SpanKind[]).map((kind) => (
          <span key={kind} className="tabular-nums">
            <Swatch colour={KINDS[kind].colour} />
            {KINDS[kind].label} {formatElapsed(totalMs[kind])}
            {kind === 'waiting' && timeline?.isShortened && ', drawn shorter'}{' '}
            <span className="text-faint">{formatShare(totalMs[kind], wholeMs)}</span>
          </span>
        ))}
        <span className="flex min-w-0 flex-wrap items-center gap-x-3 text-faint sm:ml-auto">
          {longest.length > 0 && 'Longest:'}
          {longest.map((span) => (
            <button
              key={span.from}
              type="button"
              disabled={!span.eventKey}
              onClick={() => linkTo(span.eventKey)}
              className="h-6 max-w-56 truncate text-soft decoration-line-strong underline-offset-3 enabled:underline"
            >
              {describe(span)}
            </button>
          ))}
        </span>
      </div>
    </section>
  );
}
