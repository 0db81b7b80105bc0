'use client';

import { CircleCheck, CircleDashed, Gauge } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNow } from '@/app/_data/use-now';
import { Button } from '@/app/_ui/controls';
import { Ago, TimeUntil } from '@/app/_ui/figures';
import { PanelNote } from '@/app/_ui/panel';
import { Badge, type BadgeProps } from '@/app/_ui/status';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { ShareBar } from '@/app/_ui/tokens-by-kind';
import { formatCount, formatElapsed, formatPercent, formatShare } from '@/lib/base/format';
import { type Params, withParams } from '@/lib/base/paths';
import { hitRateOf } from '@/lib/costs/describe';
import { windowLabel } from '@/lib/sessions/status/describe';
import type { WindowUse } from '@/lib/views/health/limits';
import type { ToolUse, VersionUse } from '@/lib/views/health/usage';

const FIGURE = { className: 'w-22', numeric: true };
const DETAIL = { className: 'w-22 text-soft max-sm:hidden', numeric: true };
const TOOLS_SHOWN = 10;

export function VersionTable({ versions, scope }: { versions: VersionUse[]; scope: Params }): ReactNode {
  const columns: Column<VersionUse>[] = [
    {
      title: 'Version',
      cell: ({ version }) =>
        version ? (
          <RowLink href={withParams('/sessions', { ...scope, version })}>{version}</RowLink>
        ) : (
          <span className="text-soft">Unknown</span>
        ),
    },
    { ...DETAIL, title: 'Hosts', cell: ({ hosts }) => formatCount(hosts) },
    { ...FIGURE, title: 'Sessions', cell: ({ sessions }) => formatCount(sessions) },
    { ...FIGURE, title: 'Failure rate', cell: ({ failed, ended }) => formatShare(failed, ended) },
    { ...FIGURE, className: 'w-28', title: 'Cache hit rate', cell: ({ tokens }) => hitRateOf(tokens) },
    {
      ...DETAIL,
      className: 'w-26 text-faint max-sm:hidden',
      title: 'Last seen',
      cell: ({ lastSeenAt }) => <Ago at={lastSeenAt} />,
    },
  ];
  return <Table columns={columns} rows={versions} keyOf={({ version }) => version ?? ''} />;
}

const TOOL_COLUMNS: Column<ToolUse>[] = [
  { title: 'Tool', cell: ({ tool }) => <span title={tool}>{tool}</span> },
  { ...FIGURE, className: 'w-16', title: 'Calls', cell: ({ calls }) => formatCount(calls) },
  { ...FIGURE, title: 'Error rate', cell: ({ errors, calls }) => formatShare(errors, calls) },
  {
    ...FIGURE,
    className: 'w-26',
    title: 'p95 duration',
    cell: ({ p95Ms }) => (p95Ms === null ? '–' : formatElapsed(p95Ms)),
  },
];

export function ToolTable({ tools }: { tools: ToolUse[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (tools.length === 0) return <PanelNote>No tool was called in this range.</PanelNote>;
  return (
    <>
      <Table columns={TOOL_COLUMNS} rows={showsAll ? tools : tools.slice(0, TOOLS_SHOWN)} keyOf={({ tool }) => tool} />
      {tools.length > TOOLS_SHOWN && (
        <PanelNote>
          <Button small onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show all ${tools.length}`}
          </Button>
        </PanelNote>
      )}
    </>
  );
}

function badgeOf({ blocked, resetsAt }: WindowUse, now: number): BadgeProps {
  if (Date.parse(resetsAt) <= now) return { label: blocked ? 'Was hit' : 'Over', tone: 'neutral', icon: CircleDashed };
  return blocked ? { label: 'Hit', tone: 'bad', icon: Gauge } : { label: 'Open', tone: 'good', icon: CircleCheck };
}

function Utilisation({ use: { utilization, blocked } }: { use: WindowUse }): ReactNode {
  const share = utilization ?? (blocked ? 1 : undefined);
  if (share === undefined) return <span className="text-faint">Not reported</span>;
  return (
    <span className="grid grid-cols-[1fr_2.25rem] items-center gap-2">
      <ShareBar share={Math.min(1, share)} />
      {formatPercent(share)}
    </span>
  );
}

const ownersOf = ({ users, hosts }: WindowUse): string =>
  [users.join(', '), hosts.join(', ')].filter(Boolean).join(' on ');

export function WindowTable({ windows }: { windows: WindowUse[] }): ReactNode {
  const now = useNow();
  if (windows.length === 0)
    return <PanelNote>None was reported. Only runs on a subscription have usage windows.</PanelNote>;
  const columns: Column<WindowUse>[] = [
    { title: 'State', className: 'w-26 max-sm:hidden', cell: (use) => <Badge {...badgeOf(use, now)} /> },
    { title: 'Window', className: 'first-letter:uppercase', cell: ({ window }) => windowLabel(window) },
    {
      title: 'Account of',
      className: 'text-soft',
      cell: (use) => <span title={ownersOf(use)}>{ownersOf(use)}</span>,
    },
    { title: 'Used', className: 'w-28', numeric: true, cell: (use) => <Utilisation use={use} /> },
    {
      title: 'Reset',
      className: 'w-30',
      numeric: true,
      cell: ({ resetsAt }) => (Date.parse(resetsAt) > now ? <TimeUntil at={resetsAt} /> : <Ago at={resetsAt} />),
    },
  ];
  return (
    <Table
      columns={columns}
      rows={windows}
      keyOf={(use) => `${use.window} ${use.resetsAt} ${use.lastSeenAt} ${ownersOf(use)}`}
    />
  );
}
