import type { ReactNode } from 'react';
import { TextLink } from '@/app/_ui/controls';
import { Ago, exactTime } from '@/app/_ui/figures';
import { SERVER_BADGES } from '@/app/_ui/server-badges';
import { Badge } from '@/app/_ui/status';
import { byText, groupBy } from '@/lib/base/collections';
import { sessionPath, withParams } from '@/lib/base/paths';
import type { ServerStatus } from '@/lib/views/health/servers';
import { badgeOf } from './server-badge';

export type Axis = 'project' | 'host';

const WORST_FIRST = Object.keys(SERVER_BADGES);
const CELL = 'whitespace-nowrap px-2 py-1.5 text-left font-normal first:pl-gutter last:pr-gutter';

function rankOf({ state, isLost, acceptedAt }: ServerStatus): number {
  if (acceptedAt) return WORST_FIRST.length;
  return WORST_FIRST.indexOf(state) - (isLost ? WORST_FIRST.length : 0);
}

/** A connected server has no date, because only the selected range is searched for it. */
function describe(status: ServerStatus): string {
  const { label } = badgeOf(status);
  return status.state === 'connected'
    ? label
    : `${label} since ${exactTime(status.since)}, on ${status.version ?? 'an unknown version'}`;
}

function MatrixCell({ statuses, other }: { statuses: ServerStatus[]; other: Axis }): ReactNode {
  const [worst] = statuses.toSorted((a, b) => rankOf(a) - rankOf(b));
  if (!worst) return <span className="text-faint">–</span>;
  const sameState = statuses.filter((status) => rankOf(status) === rankOf(worst)).length;
  const title = statuses.map((status) => `${status[other]}: ${describe(status)}`);
  return (
    <TextLink quiet href={sessionPath(worst.sinceSessionId)} title={title.join('\n')}>
      <Badge {...badgeOf(worst)} />
      <span className="ml-2 text-faint text-small">
        {sameState < statuses.length && `${sameState} of ${statuses.length} ${other}s${worst.isLost ? ', ' : ''}`}
        {worst.isLost && <Ago at={worst.since} />}
      </span>
    </TextLink>
  );
}

/** Shows a column for each MCP server and a row for each host or project. A cell has the worst state that it covers. */
export function ServerMatrix({ statuses, axis }: { statuses: ServerStatus[]; axis: Axis }): ReactNode {
  const servers = [...new Set(statuses.map(({ server }) => server))];
  const rows = [...groupBy(statuses, (status) => status[axis])].sort(([a], [b]) => byText(a, b));
  return (
    <div className="overflow-x-auto">
      <table className="w-full">
        <thead>
          <tr className="text-faint text-small">
            <th scope="col" className={`${CELL} w-48 capitalize`}>
              {axis}
            </th>
            {servers.map((server) => (
              <th key={server} scope="col" className={`${CELL} max-w-56 truncate`} title={server}>
                {server}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, own]) => (
            <tr key={name} className="border-t">
              <th scope="row" className={`${CELL} sticky left-0 max-w-48 truncate bg-panel`}>
                <TextLink quiet href={withParams('/sessions', { [axis]: name })} className="font-medium">
                  {name}
                </TextLink>
              </th>
              {servers.map((server) => (
                <td key={server} className={CELL}>
                  <MatrixCell
                    statuses={own.filter((status) => status.server === server)}
                    other={axis === 'host' ? 'project' : 'host'}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
