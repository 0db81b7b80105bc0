// Reads what an answer would mean as the last word of a turn. This is done on the host, because the text may never be
// sent. The patterns are narrow on purpose: a doubt that is often wrong would be ignored.

/** Only this much of the start and of the end is read. A long report may well mention a failure along the way. */
const READ_LENGTH = 400;

const GAVE_UP =
  /\bI(?: could not| couldn't| cannot| can't| was unable to| wasn't able to| was not able to|(?: am|'m) (?:unable|not able) to) (?:complete|finish|fix|proceed|continue|resolve)\b/i;

/** An offer of more help follows work that is done. */
const ASKS_FOR_INPUT =
  /^(?:(?:could|can|would) you (?:please )?(?:tell|clarify|provide|confirm|specify|share|point|give|grant|approve|allow|paste)|which\b|(?:should|shall|may) I (?:proceed|continue|go ahead)|(?:do you want|would you like) me to (?:proceed|continue|go ahead))/i;

function lastSentence(text: string): string {
  const sentences = text.slice(-READ_LENGTH).split(/(?<=[.!?:])\s+|\n/);
  return sentences.at(-1)?.replace(/^[\s*_>-]+|[\s*_]+$/g, '') ?? '';
}

export function closingOf(answer: string | undefined): 'question' | 'gave_up' | undefined {
  if (!answer) return undefined;
  const last = lastSentence(answer.trimEnd());
  if (GAVE_UP.test(`${answer.slice(0, READ_LENGTH)}\n${last}`.replaceAll('’', "'"))) return 'gave_up';
  return last.endsWith('?') && ASKS_FOR_INPUT.test(last) ? 'question' : undefined;
}
