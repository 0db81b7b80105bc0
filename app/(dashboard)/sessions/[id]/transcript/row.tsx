import { Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { exactTime } from '@/app/_ui/figures';
import { firstLine } from '@/lib/base/format';
import { withParams } from '@/lib/base/paths';
import { Call, type CallContext, Output } from './call';
import type { TextEntry } from './entries';
import { Markdown } from './markdown';
import { Marker } from './marker';
import { Block, Collapsible, type CollapsibleProps, printable, Verbatim, Withheld } from './parts';
import type { Row } from './rows';

interface RowProps {
  row: Row;
  context: CallContext;
  onToggle(key: string, isOpen: boolean): void;
  onLink(eventKey: string): void;
}

function Prompt({ entry: { text, event } }: { entry: TextEntry }): ReactNode {
  const label = event.subagent
    ? 'Subagent’s task'
    : event.meta.kind === 'control' && event.meta.commandId
      ? 'Message from the dashboard'
      : 'Prompt';
  return (
    <div className="p-2">
      <div className="border-line-strong border-l-2 pl-3">
        <p data-caption className="text-faint text-small">
          {label} · {exactTime(event.at)}
        </p>
        <p className="wrap-anywhere whitespace-pre-wrap font-medium">
          {text === undefined ? <Withheld event={event} /> : <Verbatim>{text}</Verbatim>}
        </p>
      </div>
    </div>
  );
}

/** A draft and its final text are drawn by the same component, so that nothing flickers when one becomes the other. */
function TextRow({
  type,
  text,
  fallback,
  ...collapsible
}: CollapsibleProps & { type: 'answer' | 'thinking' | 'note'; text?: string; fallback?: ReactNode }): ReactNode {
  if (type === 'answer')
    return (
      <div className="max-w-[52rem] px-2 py-1.5">{text === undefined ? fallback : <Markdown>{text}</Markdown>}</div>
    );
  const label = type === 'thinking' ? 'Thinking' : 'Note from the CLI';
  return (
    <Collapsible
      summary={<span className="truncate text-faint">{`${label}: ${printable(firstLine(text ?? '', 200))}`}</span>}
      {...collapsible}
    >
      <Block label={label}>{text ?? ''}</Block>
    </Collapsible>
  );
}

function bodyOf({ row, context, onToggle }: RowProps): ReactNode {
  const collapsible = { isOpen: row.isOpen, onToggle: () => onToggle(row.key, !row.isOpen) };
  if (row.type === 'draft')
    return (
      <TextRow type={row.draft.kind} text={`${row.draft.offset > 0 ? '…' : ''}${row.draft.text}`} {...collapsible} />
    );
  const { entry } = row;
  if (entry.type === 'call') return <Call call={entry} context={context} {...collapsible} />;
  if (entry.type === 'report')
    return (
      <div className="px-2 py-1.5">
        <p data-caption className="text-faint text-small">
          Subagent’s answer
        </p>
        <Output call={entry} />
      </div>
    );
  if (entry.type === 'marker') return <Marker entry={entry} />;
  if (entry.type === 'prompt') return <Prompt entry={entry} />;
  return <TextRow type={entry.type} text={entry.text} fallback={<Withheld event={entry.event} />} {...collapsible} />;
}

export function RowView(props: RowProps): ReactNode {
  const { row, onLink } = props;
  const event = row.type === 'entry' ? row.entry.event : undefined;
  return (
    <div className="group flex" style={{ paddingLeft: `${Math.min(row.depth, 4)}rem` }}>
      <div className={`min-w-0 flex-1 ${row.depth > 0 ? 'border-l pl-1' : ''}`}>
        {bodyOf(props)}
        {row.type === 'draft' && row.isCutShort && (
          <p className="px-2 pb-1.5 text-caution text-small">
            The run ended before this was finished. It is not stored, so it stays only while this page is open.
          </p>
        )}
      </div>
      <div className="w-6 shrink-0">
        {event && (
          <a
            href={withParams('', { event: event.key })}
            aria-label="Link to this event"
            title={`Link to this event, of ${exactTime(event.at)}`}
            className="mt-0.5 grid size-6 place-items-center rounded-control text-faint opacity-0 hover:text-ink focus-visible:opacity-100 group-hover:opacity-100 pointer-coarse:opacity-100"
            onClick={(click) => {
              if (click.metaKey || click.ctrlKey) return;
              click.preventDefault();
              onLink(event.key);
            }}
          >
            <Link2 className="size-3.5" aria-hidden />
          </a>
        )}
      </div>
    </div>
  );
}
