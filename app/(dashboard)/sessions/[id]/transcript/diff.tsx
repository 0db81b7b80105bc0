import clsx from 'clsx';
import { diffLines } from 'diff';
import { type ReactNode, useMemo } from 'react';
import type { Edit } from '@/lib/stream/tool-view';
import { Scroller, Verbatim } from './parts';

/** Past this many changed lines, the old text is simply shown as removed and the new as added. */
const MAX_EDIT_LENGTH = 1000;

const CLASSES = { '+': 'bg-good/12', '-': 'bg-bad/12', ' ': 'text-soft' };
const TAGS = { '+': 'ins', '-': 'del', ' ': 'span' } as const;

type Prefix = keyof typeof CLASSES;

function linesOf({ before, after }: Edit): { prefix: Prefix; text: string }[] {
  const changes = diffLines(before, after, { maxEditLength: MAX_EDIT_LENGTH, ignoreNewlineAtEof: true }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return changes.flatMap(({ value, added, removed }) => {
    const prefix: Prefix = added ? '+' : removed ? '-' : ' ';
    return value === ''
      ? []
      : value
          .replace(/\n$/, '')
          .split('\n')
          .map((text) => ({ prefix, text }));
  });
}

export function Diff({ before, after }: Edit): ReactNode {
  const lines = useMemo(() => linesOf({ before, after }), [before, after]);
  return (
    <Scroller label="Change">
      {lines.map(({ prefix, text }, index) => {
        const Tag = TAGS[prefix];
        return (
          <Tag key={index} className={clsx('flex px-3 no-underline', CLASSES[prefix])}>
            <span className={clsx('w-4 shrink-0 select-none', prefix === '+' ? 'text-good' : 'text-bad')}>
              {prefix}
            </span>
            <span className="min-w-0">
              <Verbatim>{text}</Verbatim>
            </span>
          </Tag>
        );
      })}
    </Scroller>
  );
}
