import clsx from 'clsx';
import {
  CircleStop,
  CircleX,
  Eraser,
  FoldVertical,
  Gauge,
  Hand,
  Info,
  Play,
  RefreshCw,
  Scissors,
  ShieldX,
  SquareTerminal,
  Webhook,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Sentence } from '@/app/_ui/sentence';
import type { BadgeProps } from '@/app/_ui/status';
import { TONE_TEXT } from '@/app/_ui/tone';
import { formatBytes, formatCompact, formatElapsed } from '@/lib/base/format';
import { describeApiError, describeStop, describeUsageLimit } from '@/lib/sessions/status/describe';
import type { RunSummary } from '@/lib/views/sessions/detail';
import type { TranscriptEvent } from '@/lib/views/sessions/events';
import type { MetaOf } from '@/lib/wire/meta';
import type { WaitOutcome } from '@/lib/wire/waits';
import { COMMAND_BADGES, COMMAND_LABELS } from '../commands/command-log';
import { announcedEndingBadge, resultBadge } from './ending-badges';
import type { MarkerEntry } from './entries';
import { Block, printable } from './parts';

function serversBadge(servers: { name: string; status: string }[]): BadgeProps {
  const label = `MCP servers: ${servers.map(({ name, status }) => `${name} ${status}`).join(', ')}`;
  return { label, tone: servers.some(({ status }) => status === 'failed') ? 'caution' : 'neutral', icon: Info };
}

const ANSWERED: Partial<Record<WaitOutcome, string>> = { allow: 'Allowed', deny: 'Denied' };

function controlBadge({ action, outcome, limitMs, limitUsd, isDeferred }: MetaOf<'control'>): BadgeProps {
  if (isDeferred) return { label: 'A message from the dashboard waits for the new topic', tone: 'neutral', icon: Hand };
  if (action === 'max_silence' || action === 'max_duration' || action === 'max_cost')
    return { label: describeStop({ by: action, limitMs, limitUsd }), tone: 'bad', icon: CircleStop };
  const { label, tone } = COMMAND_BADGES[outcome];
  return {
    label: `${COMMAND_LABELS[action]}, from the dashboard: ${label.toLowerCase()}`,
    tone: outcome === 'done' ? 'neutral' : tone,
    icon: Hand,
  };
}

function runBadge({ number, continuesSessionId }: RunSummary): BadgeProps {
  if (continuesSessionId)
    return { label: 'A new session, after the context was cleared', tone: 'neutral', icon: Eraser };
  return {
    label: number > 1 ? `Resumed, in run ${number}` : 'Resumed from an earlier run',
    tone: 'neutral',
    icon: Play,
  };
}

function badgeOf({ meta }: TranscriptEvent): BadgeProps | undefined {
  switch (meta.kind) {
    case 'result':
      return resultBadge(meta);
    case 'exit':
      return {
        label: meta.signal ? `Killed by ${meta.signal}` : `Exited with status ${meta.code}`,
        tone: meta.code === 0 ? 'neutral' : 'bad',
        icon: SquareTerminal,
      };
    case 'assistant':
      return { label: describeApiError(meta), tone: 'bad', icon: CircleX };
    case 'user':
      return { label: 'Interrupted', tone: 'neutral', icon: CircleStop };
    case 'retry':
      return {
        label: `${describeApiError(meta)}. Retry ${meta.attempt} after ${formatElapsed(meta.delayMs)}`,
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
    case 'control':
      return controlBadge(meta);
    case 'wait_end':
      return { label: `${ANSWERED[meta.outcome] ?? 'Answered'} from the dashboard`, tone: 'neutral', icon: Hand };
    case 'notice':
      if (meta.ending) return announcedEndingBadge(meta.ending);
      if (meta.servers) return serversBadge(meta.servers);
      if (meta.name === 'conversation_reset') return { label: 'Context cleared', tone: 'neutral', icon: Eraser };
      return { label: meta.name.replaceAll('_', ' '), tone: 'neutral', icon: Info };
    case 'gap':
      return { label: `A line of ${formatBytes(meta.bytes)} was too long to read`, tone: 'caution', icon: Scissors };
    default:
      return undefined;
  }
}

/** A marker is a line for something that happened between messages, such as a retry or the end of a turn. */
export function Marker({ entry: { event, text, run } }: { entry: MarkerEntry }): ReactNode {
  const badge = run ? runBadge(run) : badgeOf(event);
  if (!badge) return null;
  const { label, tone, icon: Icon } = badge;
  const showsDetail = text && (event.meta.kind !== 'hook' || tone === 'caution');
  return (
    <div className="flex gap-2 px-2 py-1">
      <Icon className={clsx('mt-0.75 size-3.5 shrink-0', TONE_TEXT[tone])} aria-hidden />
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <p className="wrap-anywhere text-soft first-letter:uppercase">
          <Sentence>{printable(label)}</Sentence>
        </p>
        {showsDetail && <Block label="Detail">{text}</Block>}
      </div>
    </div>
  );
}
