import type { ReactNode } from 'react';
import { Button } from './controls';

interface PagerProps {
  cursor: string | null;
  nextCursor: string | null | undefined;
  labels?: [first: string, next: string];
  onTurn(cursor: string | null): void;
}

export function Pager({ cursor, nextCursor, labels = ['Newest', 'Older'], onTurn }: PagerProps): ReactNode {
  return (
    (cursor || nextCursor) && (
      <nav aria-label="Paging" className="flex justify-end gap-2">
        <Button disabled={!cursor} onClick={() => onTurn(null)}>
          {labels[0]}
        </Button>
        <Button disabled={!nextCursor || nextCursor === cursor} onClick={() => onTurn(nextCursor ?? null)}>
          {labels[1]}
        </Button>
      </nav>
    )
  );
}
