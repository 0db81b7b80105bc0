import type { ReactNode } from 'react';
import { TextLink } from '@/app/_ui/controls';
import { CostNotes } from '@/app/_ui/cost-notes';
import { Ago, Money } from '@/app/_ui/figures';
import { Fact, Facts, Panel } from '@/app/_ui/panel';
import { SERVER_BADGES } from '@/app/_ui/server-badges';
import { Badge } from '@/app/_ui/status';
import { TokensByKind } from '@/app/_ui/tokens-by-kind';
import { formatCount, formatElapsed, formatUsd, plural } from '@/lib/base/format';
import { sessionPath } from '@/lib/base/paths';
import { hitRateOf } from '@/lib/costs/describe';
import type { RunSummary, SessionDetail } from '@/lib/views/sessions/detail';

type Props = { session: SessionDetail };

function NameList({ noun, names }: { noun: string; names: string[] }): ReactNode {
  return (
    names.length > 0 && (
      <details className="mt-2 border-t pt-2">
        <summary className="text-soft">{plural(names.length, noun)}</summary>
        <p className="wrap-anywhere mt-1 text-faint text-small">{names.join(', ')}</p>
      </details>
    )
  );
}

export function SetUpPanel({ session: { init, servers } }: Props): ReactNode {
  return (
    <Panel title="Set-up" padded>
      <Facts>
        <Fact label="Permissions">{init?.permissionMode}</Fact>
        <Fact label="Key source">{init?.keySource}</Fact>
        <Fact label="Folder">{init?.cwd}</Fact>
        <Fact label="MCP servers">{init && servers.length === 0 && 'None'}</Fact>
        {servers.map(({ name, state }) => (
          <Fact key={name} label={`MCP ${name}`}>
            <Badge {...SERVER_BADGES[state]} />
          </Fact>
        ))}
        <Fact label="Plugin errors">{init?.pluginErrors.join(', ')}</Fact>
      </Facts>
      <NameList noun="tool" names={init?.tools ?? []} />
      <NameList noun="plugin" names={init?.plugins ?? []} />
      {!init && (
        <p className="text-faint text-small not-first:mt-2">
          Tools and MCP servers come from a stream’s init event, and this session has none.
        </p>
      )}
    </Panel>
  );
}

export function CostPanel({ session }: Props): ReactNode {
  return (
    <Panel title="Tokens and cost" padded>
      <div className="flex flex-col gap-3">
        <TokensByKind tokens={session.tokens} />
        <hr />
        <Facts>
          {session.models.map((cost) => (
            <Fact key={cost.model} label={cost.model}>
              <Money of={cost} />
            </Fact>
          ))}
          <Fact label="Cache hit rate">{hitRateOf(session.tokens)}</Fact>
          <Fact label="At list prices">
            <Money of={session} dollars={session.listCostUsd} />
          </Fact>
        </Facts>
        <CostNotes of={session} />
        {session.estimated && session.runningTotalUsd !== null && (
          <p className="text-faint text-small">
            Claude Code’s own running total is {formatUsd(session.runningTotalUsd)}.
          </p>
        )}
      </div>
    </Panel>
  );
}

function RunFact({
  run: { number, startedAt, turns, resumed, exitCode, exitSignal, continuesSessionId },
}: {
  run: RunSummary;
}): ReactNode {
  const ending = exitSignal ?? (exitCode === null ? undefined : `exit ${exitCode}`);
  return (
    <Fact label={`Run ${number}`}>
      <Ago at={startedAt} />, {[resumed && 'resumed', plural(turns, 'turn'), ending].filter(Boolean).join(', ')}
      {continuesSessionId && (
        <>
          , after <TextLink href={sessionPath(continuesSessionId)}>a cleared session</TextLink>
        </>
      )}
    </Fact>
  );
}

export function AboutPanel({
  session: { id, labels, runs, skippedLines, toolCalls, toolErrors, waitedMs },
}: Props): ReactNode {
  return (
    <Panel title="About" padded>
      <Facts>
        <Fact label="Tool calls">
          {formatCount(toolCalls)}
          {toolErrors > 0 && `, of which ${formatCount(toolErrors)} failed`}
        </Fact>
        <Fact label="Waited for a person">{waitedMs > 0 && formatElapsed(waitedMs)}</Fact>
        {Object.entries(labels).map(([key, value]) => (
          <Fact key={key} label={key}>
            {value}
          </Fact>
        ))}
        {runs.map((run) => (
          <RunFact key={run.number} run={run} />
        ))}
        <Fact label="Skipped lines">{skippedLines > 0 && formatCount(skippedLines)}</Fact>
        <Fact label="Id">
          <span className="select-all text-small">{id}</span>
        </Fact>
      </Facts>
    </Panel>
  );
}
