import { type ComponentProps, useState } from 'react';

type Handlers = Pick<ComponentProps<'table'>, 'onPointerEnter' | 'onPointerLeave'>;

/** While the mouse is over a table its rows keep their places, and only what they say changes. */
export function useSteadyRows<Row extends { id: string }>(rows: Row[]): [Row[], Handlers] {
  const [held, setHeld] = useState<Row[]>();
  const fresh = new Map(rows.map((row) => [row.id, row]));
  // A row that has left the list is out of date, and holding on to it would show a wrong status.
  const isIntact = held?.every((row) => fresh.has(row.id));
  const newcomers = rows.filter((row) => !held?.some(({ id }) => id === row.id));
  return [
    held && isIntact ? [...held.map((row) => fresh.get(row.id) ?? row), ...newcomers] : rows,
    {
      onPointerEnter: ({ pointerType }) => setHeld(pointerType === 'mouse' ? rows : undefined),
      onPointerLeave: () => setHeld(undefined),
    },
  ];
}
