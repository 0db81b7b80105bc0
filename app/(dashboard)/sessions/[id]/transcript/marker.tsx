import clsx from 'clsx';
import {
  CircleCheck,
  CircleStop,
  CircleX,
  FoldVertical,
  Gauge,
  Info,
  RefreshCw,
  Scissors,
  ShieldX,
  SquareTerminal,
  Webhook,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Look } from '@/app/_ui/status';
import { TONE_TEXT } from '@/app/_ui/tone';
import { formatBytes, formatCompact, formatElapsed, plural } from '@/lib/format';
import { outcomeOf } from '@/lib/sessions/fold/outcome';
import type { TranscriptEvent } from '@/lib/sessions/read/events';
import { describeApiTrouble, describeUsageLimit } from '@/lib/sessions/status/describe';
import type { MetaOf } from '@/lib/wire/meta';
import { Block } from './parts';

function resultLook(meta: MetaOf<'result'>): Look {
  const { status } = outcomeOf(meta, '');
  const figures = [meta.steps && plural(meta.steps, 'step'), meta.durationMs && formatElapsed(meta.durationMs)]
    .filter(Boolean)
    .join(', ');
  const label = `Turn ${status}${figures && `: ${figures}`}`;
  if (status === 'succeeded' && meta.steps === 0)
    return { label: 'The CLI answered by itself, as it does for /clear', tone: 'neutral', icon: Info };
  if (status === 'succeeded') return { label, tone: 'good', icon: CircleCheck };
  return status === 'failed' ? { label, tone: 'bad', icon: CircleX } : { label, tone: 'neutral', icon: CircleStop };
}

function lookOf({ meta }: TranscriptEvent): Look | undefined {
  switch (meta.kind) {
    case 'result':
      return resultLook(meta);
    case 'exit':
      return {
        label: meta.signal ? `Killed by ${meta.signal}` : `Exited with status ${meta.code}`,
        tone: meta.code === 0 ? 'neutral' : 'bad',
        icon: SquareTerminal,
      };
    case 'assistant':
      return { label: describeApiTrouble(meta), tone: 'bad', icon: CircleX };
    case 'user':
      return { label: 'Interrupted', tone: 'neutral', icon: CircleStop };
    case 'retry':
      return {
        label: `${describeApiTrouble(meta)}. Retry ${meta.attempt} after ${formatElapsed(meta.delayMs)}`,
        tone: 'caution',
        icon: RefreshCw,
      };
    case 'rate_limit':
      return { label: describeUsageLimit(meta, Date.now()), tone: 'caution', icon: Gauge };
    case 'denial':
      return { label: `Permission denied for ${meta.tool}`, tone: 'caution', icon: ShieldX };
    case 'compaction':
      return {
        label: `Context compacted${meta.before ? ` from ${formatCompact(meta.before)} tokens` : ''}`,
        tone: 'neutral',
        icon: FoldVertical,
      };
    case 'hook':
      return {
        label: `Hook ${meta.name}: ${meta.outcome}`,
        tone: meta.outcome === 'error' ? 'caution' : 'neutral',
        icon: Webhook,
      };
    case 'notice':
      return { label: meta.name.replaceAll('_', ' '), tone: 'neutral', icon: Info };
    case 'gap':
      return { label: `A line of ${formatBytes(meta.bytes)} was too long to read`, tone: 'caution', icon: Scissors };
    default:
      return undefined;
  }
}

/** Something that happened between the messages. A result's text is shown only if no message before it has said the same. */
export function Marker({ event, saidBefore }: { event: TranscriptEvent; saidBefore?: string }): ReactNode {
  const look = lookOf(event);
  if (!look) return null;
  const { label, tone, icon: Icon } = look;
  const text = event.content?.text;
  const isWorthReading =
    text && text !== saidBefore && event.meta.kind !== 'user' && (event.meta.kind !== 'hook' || tone === 'caution');
  return (
    <div className="flex gap-2 px-2 py-1">
      <Icon className={clsx('mt-0.75 size-3.5 shrink-0', TONE_TEXT[tone])} aria-hidden />
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <p className="wrap-anywhere text-soft first-letter:uppercase">{label}</p>
        {isWorthReading && <Block label="Detail">{text}</Block>}
      </div>
    </div>
  );
}
