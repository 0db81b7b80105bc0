// Puts the details of an audit entry, which are the fields of a request, into words.
import { fieldInWords } from '@/app/_data/failure-text';
import { exactTime } from '@/app/_ui/figures';
import { formatDuration, formatUsd } from '@/lib/base/format';
import { SECOND } from '@/lib/base/time';

const LABELS = new Map([
  ['by', 'through'],
  ['contentDays', 'days to keep content'],
  ['hard', 'hard limit'],
  ['kinds', 'kinds of alert'],
  ['minSeverity', 'least severity'],
  ['seconds', 'for'],
]);

/** These fields hold Runvigil's own names, such as `rate_limited`. Any other text is the user's, and stays as it is. */
const CODES = new Set(['kind', 'kinds', 'type']);

/** A unit at the end of a field's name is shown with its value instead. */
const labelOf = (field: string): string => LABELS.get(field) ?? fieldInWords(field.replace(/(Seconds|Usd|At)$/, ''));

function describeValue(field: string, value: unknown): string {
  if (value === null) return 'not set';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value)) return value.map((item) => describeValue(field, item)).join(', ') || 'none';
  if (typeof value === 'object') return `(${describeFields(value).join('; ') || 'none'})`;
  if (typeof value === 'number' && /seconds$/i.test(field))
    return value % 60 === 0 ? formatDuration(value * SECOND) : `${value} s`;
  if (typeof value === 'number' && field.endsWith('Usd')) return formatUsd(value);
  if (field.endsWith('At') && Date.parse(String(value))) return exactTime(String(value));
  return CODES.has(field) ? String(value).replaceAll('_', ' ') : String(value);
}

const describeFields = (fields: object): string[] =>
  Object.entries(fields).flatMap(([field, value]) =>
    value === '' ? [] : `${labelOf(field)}: ${describeValue(field, value)}`,
  );

export const describeDetails = (details: object): string =>
  describeFields(details)
    .map((text) => text.charAt(0).toUpperCase() + text.slice(1))
    .join(' · ');
