// The CLI's formats change between releases, so every field is read as optional and as possibly of another type.
import { MAX_LIST_LENGTH } from '@/lib/wire/limits';
import { storableName } from '@/lib/wire/text';

export type Fields = Record<string, unknown>;

/** One message of the CLI: any JSON object with a string `type`. */
export type Message = Fields & { type: string };

const MAX_COUNT = 1e12;
const MAX_DOLLARS = 1e6;
const YEAR_2100 = Date.UTC(2100, 0);

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const isMessage = (value: unknown): value is Message => isFields(value) && typeof value.type === 'string';

export const fields = (value: unknown): Fields => (isFields(value) ? value : {});

export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value.slice(0, MAX_LIST_LENGTH) : []);

export const text = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

export function name(value: unknown): string | undefined {
  return typeof value === 'string' && value ? storableName(value) : undefined;
}

export const names = (values: unknown[]): string[] => values.flatMap((value) => name(value) ?? []);

export function amount(value: unknown, max = MAX_COUNT): number | undefined {
  return typeof value === 'number' && value >= 0 && value <= max ? value : undefined;
}

export const dollars = (value: unknown): number | undefined => amount(value, MAX_DOLLARS);

export function count(value: unknown): number | undefined {
  const number = amount(value);
  return number === undefined ? undefined : Math.round(number);
}

export const isoTime = (value: unknown): number | undefined => amount(Date.parse(text(value) ?? ''), YEAR_2100);

export function epochMs(value: unknown): number | undefined {
  return typeof value === 'number' ? amount(Math.round(value), YEAR_2100) : undefined;
}

export const epochSeconds = (value: unknown): number | undefined =>
  typeof value === 'number' ? epochMs(value * 1000) : undefined;

export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

export const sessionIdOf = (message: Fields): string | undefined => name(message.sessionId ?? message.session_id);
