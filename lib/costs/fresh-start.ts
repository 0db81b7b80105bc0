/** For a session that was resumed before we first saw it: about what the CLI's own instructions and tools take. */
export const USUAL_FRESH_TOKENS = 20_000;

/** The tokens that a new session would not send with each request. */
export function savedByStartingAfresh({
  contextTokens,
  freshTokens,
}: {
  contextTokens: number | null;
  freshTokens: number | null;
}): number {
  return Math.max(0, (contextTokens ?? 0) - (freshTokens ?? USUAL_FRESH_TOKENS));
}
