import { formatCompact, formatMarkedUsd } from '@/lib/base/format';
import { hitRateOf, notesOn } from '@/lib/costs/describe';
import type { CostFigures } from '@/lib/costs/figures';
import type { CostReport } from '@/lib/views/costs/report';
import { alignColumns } from '../align-columns';
import type { ReportOptions } from './report';

const TITLES = ['Input', 'Output', 'Cache read', 'Cache write', 'Hit rate', 'At list prices', 'Cost'];

function cellsOf(figures: CostFigures): string[] {
  const { tokens, listCostUsd, costUsd } = figures;
  const counts = [tokens.input, tokens.output, tokens.cacheRead, tokens.cacheWrite].map(formatCompact);
  return [...counts, hitRateOf(tokens), formatMarkedUsd(listCostUsd, figures), formatMarkedUsd(costUsd, figures)];
}

export function tableOf(
  { total, groups }: CostReport,
  { groupBy, thenBy, from, to, timeZone }: Omit<ReportOptions, 'format'>,
): string {
  const names = [groupBy, ...(thenBy ? [thenBy] : [])].map((name) =>
    name.replace(/^./, (letter) => letter.toUpperCase()),
  );
  const body = groups.flatMap((group) =>
    group.groups
      ? group.groups.map((part) => [group.key, part.key, ...cellsOf(part)])
      : [[group.key, ...cellsOf(group)]],
  );
  const rows = [
    [...names, ...TITLES],
    ...body,
    [...names.map((_, index) => (index === 0 ? 'Total' : '')), ...cellsOf(total)],
  ];
  const lines = alignColumns(rows, names.length);
  const range = [from && `from ${from}`, to && `before ${to}`].filter(Boolean).join(', ');
  const notes = notesOn(total);
  return `${[`Costs ${range} (${timeZone})`, '', ...lines, ...(notes.length > 0 ? ['', ...notes] : [])].join('\n')}\n`;
}
