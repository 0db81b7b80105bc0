import { byText } from './collections';

function sortedKeys(_key: string, value: unknown): unknown {
  const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isRecord ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => byText(a, b))) : value;
}

/** Compares two values as stored JSON would, ignoring the order of keys and undefined values. */
export const isSameData = (a: unknown, b: unknown): boolean =>
  JSON.stringify(a, sortedKeys) === JSON.stringify(b, sortedKeys);
