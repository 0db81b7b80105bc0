const MAX_WORDS = 60;
const MAX_WORD_LENGTH = 60;

/** Split here rather than by Postgres, whose parser keeps a path whole and whose letters depend on its locale. */
export function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return [...new Set(words.map((word) => word.slice(0, MAX_WORD_LENGTH).toWellFormed()))].slice(0, MAX_WORDS);
}
