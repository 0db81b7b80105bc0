import clsx from 'clsx';
import {
  CircleCheck,
  CircleDot,
  CirclePause,
  CircleQuestionMark,
  CircleStop,
  CircleX,
  Gauge,
  Hand,
  type LucideIcon,
  RefreshCw,
  TriangleAlert,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '@/lib/sessions/status/reason';
import type { SessionSummary } from '@/lib/views/sessions/summary';
import { TONE_TEXT, type Tone } from './tone';

export interface BadgeProps {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

export const STATUS_BADGES: Record<Status, BadgeProps> = {
  running: { label: 'Running', tone: 'active', icon: CircleDot },
  retrying: { label: 'Retrying', tone: 'caution', icon: RefreshCw },
  rate_limited: { label: 'Rate limited', tone: 'caution', icon: Gauge },
  waiting: { label: 'Waiting', tone: 'caution', icon: Hand },
  stuck: { label: 'Stuck', tone: 'bad', icon: TriangleAlert },
  idle: { label: 'Idle', tone: 'neutral', icon: CirclePause },
  succeeded: { label: 'Succeeded', tone: 'good', icon: CircleCheck },
  interrupted: { label: 'Interrupted', tone: 'neutral', icon: CircleStop },
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  lost: { label: 'Lost', tone: 'bad', icon: Unplug },
};

export function Badge({ label, tone, icon: Icon }: BadgeProps): ReactNode {
  return (
    <span className={clsx('inline-flex items-center gap-1.5 whitespace-nowrap align-top font-medium', TONE_TEXT[tone])}>
      <Icon className="size-3.5 shrink-0" aria-hidden />
      {label}
    </span>
  );
}

const DOUBTED_SUCCESS: BadgeProps = { label: 'Succeeded?', tone: 'caution', icon: CircleQuestionMark };

export function StatusBadge({ of: { status, doubts } }: { of: Pick<SessionSummary, 'status' | 'doubts'> }): ReactNode {
  return <Badge {...(status === 'succeeded' && doubts.length > 0 ? DOUBTED_SUCCESS : STATUS_BADGES[status])} />;
}
