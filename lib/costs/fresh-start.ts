/** The usual size of the CLI's own instructions and tools. It is used when we did not see a session's first request. */
export const USUAL_FRESH_TOKENS = 20_000;

/** Returns how many fewer tokens each request would send in a new session. */
export function savedByStartingAfresh({
  contextTokens,
  freshTokens,
}: {
  contextTokens: number | null;
  freshTokens: number | null;
}): number {
  return Math.max(0, (contextTokens ?? 0) - (freshTokens ?? USUAL_FRESH_TOKENS));
}
