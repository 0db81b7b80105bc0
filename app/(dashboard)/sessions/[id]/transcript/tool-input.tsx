import clsx from 'clsx';
import { Circle, CircleCheck, CircleDot } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Todo, ToolView } from '@/lib/stream/tool-view';
import { Diff } from './diff';
import { Block, Verbatim } from './parts';

const TODO_STYLES = {
  done: { icon: CircleCheck, label: 'Done', className: 'text-faint line-through' },
  doing: { icon: CircleDot, label: 'In progress', className: 'font-medium' },
  open: { icon: Circle, label: 'To do', className: 'text-soft' },
};

const asJson = (value: unknown): string => JSON.stringify(value, null, 2) ?? '';

function Caption({ children }: { children: (string | false | undefined)[] }): ReactNode {
  const text = children.filter(Boolean).join(', ');
  return (
    text && (
      <p className="wrap-anywhere text-faint text-small">
        <Verbatim>{text}</Verbatim>
      </p>
    )
  );
}

function Todos({ todos }: { todos: Todo[] }): ReactNode {
  return (
    <ul>
      {todos.map(({ text, state }, index) => {
        const { icon: Icon, label, className } = TODO_STYLES[state];
        return (
          <li key={index} className={clsx('wrap-anywhere flex gap-2', className)}>
            <Icon role="img" aria-label={label} className="mt-0.75 size-3.5 shrink-0" />
            <span>
              <Verbatim>{text}</Verbatim>
            </span>
          </li>
        );
      })}
    </ul>
  );
}

function Arguments({ entries }: { entries: [string, unknown][] }): ReactNode {
  return (
    <dl className="wrap-anywhere grid grid-cols-[fit-content(30%)_minmax(0,1fr)] gap-x-4 text-small empty:hidden">
      {entries.map(([name, value]) => (
        <Fragment key={name}>
          <dt className="text-faint">
            <Verbatim>{name}</Verbatim>
          </dt>
          <dd className="whitespace-pre-wrap font-mono">
            <Verbatim>{typeof value === 'string' ? value : asJson(value)}</Verbatim>
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function ToolInput({ of: call }: { of: ToolView }): ReactNode {
  switch (call.view) {
    case 'command':
      return (
        <>
          <Caption>{[call.description]}</Caption>
          <Block label="Input">{`$ ${call.command}`}</Block>
        </>
      );
    case 'edits':
      return (
        <>
          <Caption>{[call.path, call.isEverywhere && 'every occurrence']}</Caption>
          {call.edits.map((edit, index) => (
            <Diff key={index} {...edit} />
          ))}
        </>
      );
    case 'file':
      return <Caption>{[call.path, call.lines]}</Caption>;
    case 'todos':
      return <Todos todos={call.todos} />;
    case 'task':
      return (
        <>
          <Caption>{[call.agent]}</Caption>
          <Block label="Task">{call.prompt}</Block>
        </>
      );
    case 'arguments':
      return <Arguments entries={call.entries} />;
    case 'json':
      return <Block label="Input">{asJson(call.input)}</Block>;
  }
}
