import type { ReactNode } from 'react';
import { Button } from './controls';

interface PagerProps {
  cursor: string | null;
  nextCursor: string | null | undefined;
  labels?: [first: string, next: string];
  onChange(cursor: string | null): void;
}

export function Pager({ cursor, nextCursor, labels = ['Newest', 'Older'], onChange }: PagerProps): ReactNode {
  return (
    (cursor || nextCursor) && (
      <nav aria-label="Paging" className="flex justify-end gap-2">
        <Button disabled={!cursor} onClick={() => onChange(null)}>
          {labels[0]}
        </Button>
        <Button disabled={!nextCursor || nextCursor === cursor} onClick={() => onChange(nextCursor ?? null)}>
          {labels[1]}
        </Button>
      </nav>
    )
  );
}
