import { type UseMutationResult, useMutation, useQueryClient } from '@tanstack/react-query';
import { useLayoutEffect, useRef } from 'react';

/**
 * Makes a change on the server. It stays pending until the page's queries have been refreshed, and `mutate` does
 * nothing in the meantime.
 */
export function useAction<Input = void, Result = unknown>(
  act: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
): UseMutationResult<Result, Error, Input> {
  const client = useQueryClient();
  const mutation = useMutation({
    mutationFn: act,
    async onSuccess(result) {
      await client.invalidateQueries();
      onDone?.(result);
    },
  });

  // A second key press can arrive before `isPending` has been rendered.
  const isBusy = useRef(false);
  useLayoutEffect(() => {
    isBusy.current = mutation.isPending;
  });
  const mutate: typeof mutation.mutate = (...args) => {
    if (isBusy.current) return;
    isBusy.current = true;
    mutation.mutate(...args);
  };
  return { ...mutation, mutate };
}
