import clsx from 'clsx';
import { CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, STATUS_BADGES } from '@/app/_ui/status';
import { sum } from '@/lib/base/collections';
import { firstLine, formatElapsed, formatUsd } from '@/lib/base/format';
import { parseJson } from '@/lib/stream/raw';
import { answerIn, isLaunchReceipt } from '@/lib/stream/subagent-text';
import { subjectOfCall } from '@/lib/stream/tool-input';
import { type ToolView, viewOfCall } from '@/lib/stream/tool-view';
import type { SubagentCost } from '@/lib/views/costs/subagent-costs';
import type { CallEntry } from './entries';
import { Markdown } from './markdown';
import { Block, Collapsible, type CollapsibleProps, printable, Withheld } from './parts';
import { ToolInput } from './tool-input';

export interface CallContext {
  /** This is the state to show for a call whose result is not among the loaded events. */
  unanswered: 'running' | 'waiting' | 'lost' | 'unknown';
  subagentCosts(call: CallEntry): SubagentCost[];
}

function Outcome({
  call: { result, event, abandoned, children },
  unanswered,
}: { call: CallEntry } & CallContext): ReactNode {
  if (!result && (abandoned || unanswered === 'lost')) return 'No result';
  if (!result)
    return (unanswered === 'running' || unanswered === 'waiting') && <Badge {...STATUS_BADGES[unanswered]} />;
  const isInBackground = isLaunchReceipt(result.text);
  const end = isInBackground ? children.at(-1)?.event : result.event;
  return (
    <>
      {isInBackground && <span>In the background</span>}
      {result.isError && <Badge label="Failed" tone="bad" icon={CircleX} />}
      {event.timed && end?.timed && <span>{formatElapsed(Date.parse(end.at) - Date.parse(event.at))}</span>}
    </>
  );
}

function SubagentMoney({ costs }: { costs: SubagentCost[] }): ReactNode {
  const dollars = sum(costs.map(({ listCostUsd }) => listCostUsd));
  if (dollars === 0) return null;
  return costs.some(({ estimated }) => estimated) ? (
    <span title="The subagent’s requests at list prices. Some of its output may be missing.">
      ~{formatUsd(dollars)}
    </span>
  ) : (
    <span title="The subagent’s requests at list prices.">{formatUsd(dollars)}</span>
  );
}

/** Indents JSON, unless parsing would change more than its spacing, as when a long number loses digits. */
function indented(text: string): string {
  const value = /^[[{]/.test(text) ? parseJson(text) : undefined;
  return value !== undefined && JSON.stringify(value) === text ? JSON.stringify(value, null, 2) : text;
}

export function Output({ call: { name, result } }: { call: Pick<CallEntry, 'name' | 'result'> }): ReactNode {
  if (!result) return null;
  if (result.text === undefined) return <Withheld event={result.event} />;
  if (!result.text) return <span className="text-faint">No output.</span>;
  if ((name === 'Agent' || name === 'Task') && !result.isError)
    return !isLaunchReceipt(result.text) && <Markdown>{answerIn(result.text)}</Markdown>;
  return (
    <Block label="Output" opensAtEnd={result.isError && name === 'Bash'}>
      {name === 'Bash' || name === 'Read' ? result.text : indented(result.text)}
    </Block>
  );
}

function Body({ call, view }: { call: CallEntry; view?: ToolView }): ReactNode {
  const { result, event, children } = call;
  // The result of a successful edit or to-do update only confirms its input, so it is not shown.
  const isOnlyConfirmation = (view?.view === 'edits' || view?.view === 'todos') && result?.isError === false;
  const isTaskShownBelow = view?.view === 'task' && children[0]?.type === 'prompt';
  return (
    <>
      {view
        ? // A failed call's input is kept short, so that its heading and its error fit in the list together.
          !isTaskShownBelow && (
            <div className={clsx('contents', result?.isError && '[--box-height:6rem]')}>
              <ToolInput of={view} />
            </div>
          )
        : (!result || result.text !== undefined) && <Withheld event={event} />}
      {!isOnlyConfirmation && children.length === 0 && <Output call={call} />}
    </>
  );
}

function subjectOf(input: unknown, view: ToolView | undefined): string {
  if (view?.view !== 'todos') return firstLine(subjectOfCall(input) ?? '', 200);
  const done = view.todos.filter(({ state }) => state === 'done').length;
  return [`${done} of ${view.todos.length} done`, view.todos.find(({ state }) => state === 'doing')?.text]
    .filter(Boolean)
    .join('; ');
}

export function Call({
  call,
  context,
  ...collapsible
}: CollapsibleProps & { call: CallEntry; context: CallContext }): ReactNode {
  const { name, input } = call;
  const view = input === undefined ? undefined : viewOfCall(name, input);
  const summary = (
    <>
      <span className="max-w-1/2 shrink-0 truncate font-medium">
        {printable(name).replace(/^mcp__(.+?)__/, '$1 · ')}
      </span>
      <code className="min-w-0 flex-1 truncate text-soft">{printable(subjectOf(input, view))}</code>
      <span className="flex shrink-0 gap-3 text-faint text-small tabular-nums">
        <SubagentMoney costs={context.subagentCosts(call)} />
        <Outcome call={call} {...context} />
      </span>
    </>
  );
  return (
    <Collapsible summary={summary} {...collapsible}>
      <Body call={call} view={view} />
    </Collapsible>
  );
}
