'use client';

import { useRouter } from 'next/navigation';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { BarChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { Bars, KEYBOARD_HELP } from '@/app/_ui/bars';
import { AXIS, ChartTooltip, formatAxisUsd, Legend } from '@/app/_ui/chart';
import { Segments } from '@/app/_ui/controls';
import { exactTime } from '@/app/_ui/figures';
import { Panel } from '@/app/_ui/panel';
import { STATUS_BADGES } from '@/app/_ui/status';
import { formatCompact, formatCount, formatElapsed, formatUsd } from '@/lib/base/format';
import { executionPath } from '@/lib/base/paths';
import type { ExecutionSummary } from '@/lib/views/jobs/executions';

interface Measure {
  of(execution: ExecutionSummary): number;
  format(value: number): string;
  formatTick(value: number): string;
}

const LABELS = { cost: 'Cost', duration: 'Duration', lines: 'Lines changed' };

const MEASURES: Record<keyof typeof LABELS, Measure> = {
  cost: { of: ({ costUsd }) => costUsd, format: formatUsd, formatTick: formatAxisUsd },
  duration: { of: ({ durationMs }) => durationMs ?? 0, format: formatElapsed, formatTick: formatElapsed },
  lines: {
    of: ({ output }) => output.linesAdded + output.linesRemoved,
    format: formatCount,
    formatTick: formatCompact,
  },
};

const MEASURE_PARSER = parseAsStringLiteral(['cost', 'duration', 'lines'] as const).withDefault('cost');

function seriesOf({ status }: Pick<ExecutionSummary, 'status'>): { label: string; colour: string } {
  const { label, tone } = STATUS_BADGES[status];
  return { label, colour: `var(--color-${tone === 'neutral' ? 'faint' : tone})` };
}

const shortDate = (at: string): string =>
  new Date(at).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });

interface HistoryChartProps {
  /** These are newest first. */
  executions: ExecutionSummary[];
  changes: Map<string, string>;
}

export function HistoryChart({ executions, changes }: HistoryChartProps): ReactNode {
  const router = useRouter();
  const [chosen, choose] = useQueryState('plot', MEASURE_PARSER);
  const measure = MEASURES[chosen];
  const oldestFirst = executions.toReversed();
  const byId = new Map<unknown, ExecutionSummary>(executions.map((execution) => [execution.id, execution]));
  const tooltipOf = (execution: ExecutionSummary | undefined): ReactNode =>
    execution && (
      <ChartTooltip
        title={exactTime(execution.startedAt)}
        rows={[
          { ...seriesOf(execution), value: measure.format(measure.of(execution)) },
          ...(changes.get(execution.id)?.split('; ') ?? []).map((label) => ({
            label,
            colour: 'transparent',
            value: '',
          })),
        ]}
      />
    );
  return (
    <Panel
      title="Over time"
      padded
      aside={<Segments label="Plot" choices={LABELS} value={chosen} onChange={(plot) => void choose(plot)} />}
    >
      <BarChart
        responsive
        title={`${LABELS[chosen]} of each execution`}
        desc={KEYBOARD_HELP}
        data={oldestFirst}
        className="h-52 w-full"
        margin={{ top: 8, right: 16, bottom: 0, left: 0 }}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis
          {...AXIS}
          dataKey="id"
          minTickGap={40}
          tickFormatter={(id) => shortDate(byId.get(id)?.startedAt ?? '')}
        />
        <YAxis {...AXIS} width="auto" tickFormatter={(value) => measure.formatTick(value)} />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: 'var(--color-sunken)' }}
          content={({ label }) => tooltipOf(byId.get(label))}
        />
        <Bars
          items={oldestFirst}
          keyOf={({ id }) => id}
          segmentsOf={(execution) => [{ ...seriesOf(execution), value: measure.of(execution) }]}
          maxWidth={32}
          minHeight={2}
          onOpen={({ id }) => router.push(executionPath(id))}
        />
        {[...changes.keys()].map((id) => (
          <ReferenceLine key={id} x={id} position="start" stroke="var(--color-ink)" strokeDasharray="3 3" />
        ))}
      </BarChart>
      <Legend
        series={[...new Set(executions.map(({ status }) => status))].sort().map((status) => seriesOf({ status }))}
        note={changes.size > 0 && 'A dashed line marks a change of model, CLI version or MCP servers'}
      />
    </Panel>
  );
}
