'use client';

import type { ReactNode } from 'react';
import { send } from '../_data/api';
import { useAction } from '../_data/use-action';
import { Button } from './controls';
import type { Column } from './table';

interface RemoveButtonProps {
  verb: string;
  name: string;
  /** The confirmation prompt shows this sentence. */
  consequence: string;
  path: string;
}

export function RemoveButton({ verb, name, consequence, path }: RemoveButtonProps): ReactNode {
  const { mutate, isPending } = useAction(() => send('DELETE', path));
  return (
    <Button
      small
      aria-label={`${verb} ${name}`}
      disabled={isPending}
      onClick={() =>
        confirm(`${verb} ${name}? ${consequence}`) && mutate(undefined, { onError: ({ message }) => alert(message) })
      }
    >
      {verb}
    </Button>
  );
}

export function removeColumn<Row extends { id: string; name: string }>(
  verb: string,
  list: string,
  consequence: string,
): Column<Row> {
  return {
    title: 'Actions',
    untitled: true,
    numeric: true,
    className: 'w-24',
    cell: ({ id, name }) => (
      <RemoveButton verb={verb} name={name} consequence={consequence} path={`${list}/${encodeURIComponent(id)}`} />
    ),
  };
}
