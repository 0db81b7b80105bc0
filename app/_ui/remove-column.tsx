'use client';

import type { ReactNode } from 'react';
import { send } from '../_data/api';
import { useAction } from '../_data/use-action';
import { ActionButton } from './action-button';
import type { Column } from './table';

interface RemoveButtonProps {
  verb: string;
  name: string;
  /** The confirmation prompt shows this sentence. */
  consequence: string;
  path: string;
}

export function RemoveButton({ verb, name, consequence, path }: RemoveButtonProps): ReactNode {
  const action = useAction(() => send('DELETE', path));
  return (
    <ActionButton small aria-label={`${verb} ${name}`} action={action} question={`${verb} ${name}? ${consequence}`}>
      {verb}
    </ActionButton>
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
