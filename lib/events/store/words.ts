const MAX_WORD_LENGTH = 60;
const MAX_QUERY_WORDS = 60;

/** These scripts put no spaces between words. */
const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\u30fc\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const BY_SPACING = new RegExp(`[${UNSPACED}]+|[^${UNSPACED}]+`, 'gu');

/** Text without spaces is split into overlapping pairs of characters, so that a word is found wherever it begins. */
function pairsOf(word: string, isQuery: boolean): string[] {
  if (!IS_UNSPACED.test(word)) return [word];
  const pairs = [...word].map((character, index, all) => character + (all[index + 1] ?? ''));
  return isQuery && pairs.length > 1 ? pairs.slice(0, -1) : pairs;
}

/** Postgres's own parser would keep a path whole, and its idea of a letter depends on the locale. */
function split(text: string, isQuery: boolean): string[] {
  const spaced = text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const words = IS_UNSPACED.test(text)
    ? spaced.flatMap((word) => word.match(BY_SPACING) ?? []).flatMap((word) => pairsOf(word, isQuery))
    : spaced;
  return [
    ...new Set(
      words.map((word) => (word.length > MAX_WORD_LENGTH ? word.slice(0, MAX_WORD_LENGTH).toWellFormed() : word)),
    ),
  ];
}

/** Returns the words under which a text is indexed. */
export const wordsOf = (text: string): string[] => split(text, false);

/** Returns the words of a query. A text matches if each is the start of one of its own words. */
export const queryWordsOf = (query: string): string[] => split(query, true).slice(0, MAX_QUERY_WORDS);
