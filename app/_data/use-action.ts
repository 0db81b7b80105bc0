import { type UseMutationResult, useMutation, useQueryClient } from '@tanstack/react-query';

/** Makes a change on the server. It stays pending until the page's queries have been refreshed. */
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
