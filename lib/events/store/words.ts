const MAX_WORDS = 60;
const MAX_WORD_LENGTH = 60;

/** Splits text into words. Postgres's own parser would keep a path whole, and its idea of a letter depends on the locale. */
export function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return [...new Set(words.map((word) => word.slice(0, MAX_WORD_LENGTH).toWellFormed()))].slice(0, MAX_WORDS);
}
