'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/app/_data/api';
import type { Column } from '@/app/_ui/table';

interface RemoveButtonProps {
  verb: string;
  name: string;
  /** What follows from it, for the question that is asked first. */
  consequence: string;
  path: string;
}

function RemoveButton({ verb, name, consequence, path }: RemoveButtonProps): ReactNode {
  const client = useQueryClient();
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => api(path, { method: 'DELETE' }),
    onSuccess: () => client.invalidateQueries(),
  });
  return (
    <button
      type="button"
      aria-label={`${verb} ${name}`}
      title={error?.message}
      disabled={isPending}
      onClick={() => confirm(`${verb} ${name}? ${consequence}`) && mutate()}
      className="text-soft underline decoration-line-strong underline-offset-3 hover:text-ink"
    >
      {error ? 'Try again' : verb}
    </button>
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
    className: 'w-22',
    cell: ({ id, name }) => (
      <RemoveButton verb={verb} name={name} consequence={consequence} path={`${list}/${encodeURIComponent(id)}`} />
    ),
  };
}
