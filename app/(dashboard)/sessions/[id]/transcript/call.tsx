import { CircleDot, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/app/_ui/status';
import { firstLine, formatElapsed } from '@/lib/format';
import { commandOfCall, subjectOfCall } from '@/lib/stream/tool-input';
import type { CallEntry } from './entries';
import { Block, Fold, Withheld } from './parts';

function Outcome({ call: { result, event, abandoned }, isLive }: { call: CallEntry; isLive: boolean }): ReactNode {
  if (!result) return isLive && !abandoned ? <Badge label="Running" tone="active" icon={CircleDot} /> : 'No result';
  return (
    <>
      {result.isError && <Badge label="Failed" tone="bad" icon={CircleX} />}
      {event.timed && result.event.timed && formatElapsed(Date.parse(result.event.at) - Date.parse(event.at))}
    </>
  );
}

function Output({ result }: Pick<CallEntry, 'result'>): ReactNode {
  if (!result) return null;
  if (result.text === undefined) return <Withheld event={result.event} />;
  return result.text ? <Block label="Output">{result.text}</Block> : <span className="text-faint">No output.</span>;
}

export function Call({
  call,
  isLive,
  isLinked,
  children,
}: {
  call: CallEntry;
  isLive: boolean;
  isLinked: boolean;
  children: ReactNode;
}): ReactNode {
  const { name, input, result, event } = call;
  const command = commandOfCall(name, input);
  const summary = (
    <>
      <span className="max-w-1/2 shrink-0 truncate font-medium">{name}</span>
      <code className="min-w-0 flex-1 truncate text-soft">{firstLine(subjectOfCall(input) ?? '', 200)}</code>
      <span className="flex shrink-0 gap-3 text-faint text-small tabular-nums">
        <Outcome call={call} isLive={isLive} />
      </span>
    </>
  );
  return (
    <Fold summary={summary} startsOpen={isLinked || (result?.isError && result.text !== undefined)}>
      {input !== undefined && <Block label="Input">{command ? `$ ${command}` : JSON.stringify(input, null, 2)}</Block>}
      {input === undefined && result?.text !== undefined && <Withheld event={event} />}
      {input === undefined && !result && <Withheld event={event} />}
      {children}
      <Output result={result} />
    </Fold>
  );
}
