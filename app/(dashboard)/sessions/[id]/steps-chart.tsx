'use client';

import type { ReactNode } from 'react';
import { CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { Bars, KEYBOARD_HELP } from '@/app/_ui/bars';
import { AXIS, ChartTooltip, formatAxisUsd, Legend } from '@/app/_ui/chart';
import { ExportLinks } from '@/app/_ui/export-links';
import { Panel } from '@/app/_ui/panel';
import { formatCompact, formatUsd, plural } from '@/lib/base/format';
import { sessionPath } from '@/lib/base/paths';
import type { Step, Steps } from '@/lib/views/costs/steps';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { useGoToEvent } from './event-link';
import { useSteps } from './use-summaries';

const READ = { label: 'Context read from the cache', colour: 'var(--color-series-4)' };
const UNREAD = { label: 'Context written, or uncached', colour: 'var(--color-series-3)' };
const COST = { label: 'Cost at list prices', colour: 'var(--color-ink)' };

const unreadOf = (step: Step): number => step.contextTokens - step.cacheReadTokens;

function StepTooltip({ step }: { step?: Step }): ReactNode {
  if (!step) return null;
  const { number, requests, compacted, contextTokens, cacheReadTokens, listCostUsd } = step;
  const rows = [
    { ...READ, value: formatCompact(cacheReadTokens) },
    { ...UNREAD, value: formatCompact(unreadOf(step)) },
    { ...COST, value: formatUsd(listCostUsd) },
  ];
  const name = requests > 1 ? `Steps ${number} to ${number + requests - 1}` : `Step ${number}`;
  return (
    <ChartTooltip
      title={`${name}${compacted ? ', after a compaction' : ''}`}
      total={`${formatCompact(contextTokens)} tokens`}
      rows={rows}
    />
  );
}

function explanationOf({ items, requests, promptTokens, unplacedUsd }: Steps, { carriedUsd }: SessionDetail): string {
  const largest = Math.max(...items.map((step) => step.contextTokens));
  return [
    'Every step sends the whole context again.',
    requests > 1 &&
      `That is why ${plural(requests, 'step')} add up to ${formatCompact(promptTokens)} input tokens, though the context was never over ${formatCompact(largest)}.`,
    carriedUsd > 0 && `Sending earlier turns again cost ${formatUsd(carriedUsd)}.`,
    unplacedUsd > 0 &&
      `${formatUsd(unplacedUsd)} is in no step: it is output and requests that only a result reported.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function StepsChart({ session }: { session: SessionDetail }): ReactNode {
  const steps = useSteps(session).data;
  const linkTo = useGoToEvent();
  if (!steps || steps.items.length === 0) return null;
  const { items } = steps;
  return (
    <Panel
      title="Context and cost by step"
      padded
      aside={<ExportLinks what="the steps" path={`${sessionPath(session.id)}/steps`} params={{}} />}
    >
      <ComposedChart
        responsive
        title="Context in tokens and cost in US dollars, by step"
        desc={KEYBOARD_HELP}
        data={items}
        className="h-40 w-full"
        margin={{ top: 16, right: 0, bottom: 0, left: 0 }}
      >
        <CartesianGrid yAxisId="tokens" vertical={false} stroke="var(--color-line)" />
        <XAxis {...AXIS} dataKey="number" minTickGap={20} height={22} />
        <YAxis {...AXIS} yAxisId="tokens" width="auto" tickFormatter={formatCompact} />
        <YAxis {...AXIS} yAxisId="cost" orientation="right" width="auto" tickFormatter={formatAxisUsd} />
        <Tooltip
          isAnimationActive={false}
          content={({ label }) => <StepTooltip step={items.find(({ number }) => number === label)} />}
        />
        <Bars
          yAxisId="tokens"
          items={items}
          keyOf={({ number }) => number}
          segmentsOf={(step) => [
            { ...READ, value: step.cacheReadTokens },
            { ...UNREAD, value: unreadOf(step) },
          ]}
          maxWidth={32}
          onOpen={({ eventKey }) => void linkTo(eventKey ?? null)}
        />
        <Line
          yAxisId="cost"
          dataKey="listCostUsd"
          stroke={COST.colour}
          strokeWidth={1.25}
          dot={items.length === 1}
          activeDot={{ pointerEvents: 'none' }}
          isAnimationActive={false}
          pointerEvents="none"
        />
        {items.map(
          ({ number, compacted }) =>
            compacted && (
              <ReferenceLine
                key={number}
                yAxisId="tokens"
                x={number}
                position="start"
                stroke="var(--color-faint)"
                strokeDasharray="3 3"
                label={{ value: 'Compacted', position: 'top', ...AXIS.tick }}
              />
            ),
        )}
      </ComposedChart>
      <Legend series={[READ, UNREAD, COST]} />
      <p className="mt-2 text-faint text-small">{explanationOf(steps, session)}</p>
    </Panel>
  );
}
