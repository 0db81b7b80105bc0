// Removes the text that the CLI puts around a subagent's answer, which is meant for the model and not for a reader.
const HAND_BACK = /^(?:\s*<[\w-]+>[^\n]*\n)*\s*\[Subagent hand-back\][^\n]*\n/;
const TRAILER = /\n?^agentId: \w+ \([^\n]*\)\s*(?:<usage>[^<]*<\/usage>\s*)?(?![\s\S])/m;

/** Returns true if the call's result says only that the subagent has started. */
export const isLaunchReceipt = (result = ''): boolean => result.startsWith('Async agent launched');

export function answerIn(result: string): string {
  const answer = result.replace(TRAILER, '');
  return HAND_BACK.test(answer) ? answer.replace(HAND_BACK, '').replace(/^ {2}/gm, '') : answer;
}

/** CLI 2.0 sends this to its subagents at every start. */
export const isWarmUp = (prompt: string | undefined): boolean => prompt === 'Warmup';
