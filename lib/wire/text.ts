import { MAX_NAME_LENGTH } from './limits';

/** Postgres refuses NUL and lone surrogates, and one refused string would fail a whole batch. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

export function storableName(text: string): string {
  return storable(text.slice(0, MAX_NAME_LENGTH));
}

/** These draw nothing, look like a space, or change the direction of the text around them. */
const HIDDEN = /(?![\t\n ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Writes each hidden character as its code, so that people see exactly what they are asked to allow. */
export function revealHidden(text: string): string {
  return text.replace(HIDDEN, (hidden, index: number) => {
    const isEmojiStyle =
      hidden === '\ufe0f' && /\p{Extended_Pictographic}$/u.test(text.slice(Math.max(0, index - 2), index));
    return isEmojiStyle ? hidden : `⟨U+${(hidden.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}⟩`;
  });
}
