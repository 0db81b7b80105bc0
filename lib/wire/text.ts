import { MAX_NAME_LENGTH } from './limits';

/** Postgres refuses NUL and lone surrogates, and one refused string would fail a whole batch. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

export function storableName(text: string): string {
  return storable(text.slice(0, MAX_NAME_LENGTH));
}
