import type { ReactNode } from 'react';
import { TextLink } from '@/app/_ui/controls';
import { Ago, exactTime } from '@/app/_ui/figures';
import { SERVER_BADGES } from '@/app/_ui/server-badges';
import { Badge } from '@/app/_ui/status';
import { byText, groupBy } from '@/lib/base/collections';
import { sessionPath, withParams } from '@/lib/base/paths';
import type { ServerStatus } from '@/lib/views/health/servers';

export type Axis = 'project' | 'host';

const WORST_FIRST = Object.keys(SERVER_BADGES);
const CELL = 'whitespace-nowrap px-2 py-1.5 text-left font-normal first:pl-gutter last:pr-gutter';

function MatrixCell({ statuses, other }: { statuses: ServerStatus[]; other: Axis }): ReactNode {
  const [worst] = statuses.toSorted(
    (a, b) => Number(b.isLost) - Number(a.isLost) || WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state),
  );
  if (!worst) return <span className="text-faint">–</span>;
  const sameState = statuses.filter(({ state }) => state === worst.state).length;
  const title = statuses.map(
    (status) =>
      `${status[other]}: ${SERVER_BADGES[status.state].label} since ${exactTime(status.since)}, on ${status.version ?? 'an unknown version'}`,
  );
  return (
    <TextLink quiet href={sessionPath(worst.sinceSessionId)} title={title.join('\n')}>
      <Badge {...SERVER_BADGES[worst.state]} {...(worst.isLost && { tone: 'bad' })} />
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
