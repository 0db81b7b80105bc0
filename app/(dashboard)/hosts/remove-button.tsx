'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/app/_data/api';

interface RemoveButtonProps {
  verb: string;
  name: string;
  /** What follows from it, for the question that is asked first. */
  consequence: string;
  path: string;
}

export function RemoveButton({ verb, name, consequence, path }: RemoveButtonProps): ReactNode {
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
