import { type UseMutationResult, useMutation, useQueryClient } from '@tanstack/react-query';

/** A change on the server. It counts as pending until the page shows its result. */
export function useAction<Input = void, Result = unknown>(
  act: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
): UseMutationResult<Result, Error, Input> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: act,
    async onSuccess(result) {
      await client.invalidateQueries();
      onDone?.(result);
    },
  });
}
