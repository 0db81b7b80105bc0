import clsx from 'clsx';
import { Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONE_TEXT } from './tone';

const FRAME = { neutral: 'bg-panel', caution: 'border-caution/30 bg-caution/6', bad: 'border-bad/30 bg-bad/6' };

export function Notice({ tone = 'neutral', children }: { tone?: keyof typeof FRAME; children: ReactNode }): ReactNode {
  const Icon = tone === 'neutral' ? Info : TriangleAlert;
  return (
    <div className={clsx('flex gap-2 rounded-panel border px-3 py-2', FRAME[tone])}>
      <Icon className={clsx('mt-0.75 size-3.5 shrink-0', TONE_TEXT[tone])} aria-hidden />
      <div className="wrap-anywhere flex min-w-0 flex-1 flex-col gap-2">{children}</div>
    </div>
  );
}
