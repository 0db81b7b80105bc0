import { type ComponentProps, useState } from 'react';

type Handlers = Pick<ComponentProps<'table'>, 'onPointerEnter' | 'onPointerLeave'>;

/** Keeps the rows in the same order while the mouse is over the table. Their contents still update. */
export function useStableRows<Row extends { id: string }>(rows: Row[]): [Row[], Handlers] {
  const [held, setHeld] = useState<Row[]>();
  const fresh = new Map(rows.map((row) => [row.id, row]));
  // The order is released if a row leaves the list, because keeping that row would show an outdated status.
  const isIntact = held?.every((row) => fresh.has(row.id));
  const added = rows.filter((row) => !held?.some(({ id }) => id === row.id));
  return [
    held && isIntact ? [...held.map((row) => fresh.get(row.id) ?? row), ...added] : rows,
    {
      onPointerEnter: ({ pointerType }) => setHeld(pointerType === 'mouse' ? rows : undefined),
      onPointerLeave: () => setHeld(undefined),
    },
  ];
}
