// The API, the pages and the terminal share these formats, so that a figure reads the same everywhere.
import { DAY, HOUR, MINUTE, SECOND } from './time';

export function formatDuration(milliseconds: number): string {
  const ms = Math.max(0, milliseconds);
  const withRest = (unit: number, name: string, smaller: number, smallerName: string): string => {
    const rest = Math.floor((ms % unit) / smaller);
    return `${Math.floor(ms / unit)} ${name}${rest > 0 ? ` ${rest} ${smallerName}` : ''}`;
  };
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)} s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min`;
  return ms < DAY ? withRest(HOUR, 'h', MINUTE, 'min') : withRest(DAY, 'd', HOUR, 'h');
}

/** Formats a short duration, such as a tool call's or a turn's, where the seconds matter. */
export function formatElapsed(milliseconds: number): string {
  const ms = Math.max(0, Math.round(milliseconds));
  if (ms < SECOND) return `${ms} ms`;
  if (ms < 10 * SECOND) return `${(Math.floor(ms / 100) / 10).toFixed(1)} s`;
  if (ms < MINUTE || ms >= 10 * MINUTE || ms % MINUTE < SECOND) return formatDuration(ms);
  return `${formatDuration(ms)} ${formatDuration(ms % MINUTE)}`;
}

export function formatAgo(milliseconds: number): string {
  if (milliseconds < 5 * SECOND) return 'just now';
  return `${formatDuration(milliseconds).split(' ', 2).join(' ')} ago`;
}

/** Formats a time for a reader whose time zone is not known. */
export const formatUtc = (at: number): string => `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

/**
 * Creates the formatter at its first use, because the agent seldom needs one and it would slow the start of every run.
 */
function numberFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let format: Intl.NumberFormat | undefined;
  return (value) => {
    format ??= new Intl.NumberFormat('en-US', options);
    return format.format(value);
  };
}

const cents = numberFormat({ style: 'currency', currency: 'USD' });
const smallSum = numberFormat({
  style: 'currency',
  currency: 'USD',
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const compact = numberFormat({ notation: 'compact', maximumFractionDigits: 1 });

/** Formats dollars to the cent, and sums under a dollar to three significant digits. */
export const formatUsd = (dollars: number): string =>
  (dollars !== 0 && Math.abs(dollars) < 1 ? smallSum : cents)(dollars);

/** An estimate has a tilde, and a sum that includes a model with no price has an asterisk. */
export function formatMarkedUsd(
  dollars: number,
  { estimated, unpriced, listCostUsd }: { estimated: boolean; unpriced: boolean; listCostUsd: number },
): string {
  return unpriced && dollars === 0 && listCostUsd === 0
    ? 'unpriced'
    : `${estimated ? '~' : ''}${formatUsd(dollars)}${unpriced ? '*' : ''}`;
}

export const formatCompact = (count: number): string => compact(count).replace('K', 'k');

export const formatCount = (count: number): string => count.toLocaleString('en-US');

export function formatPercent(fraction: number): string {
  if (fraction > 0 && fraction < 0.001) return '<0.1%';
  return `${(fraction * 100).toFixed(fraction > 0 && fraction < 0.1 ? 1 : 0)}%`;
}

export const formatShare = (part: number, whole: number): string => (whole === 0 ? '–' : formatPercent(part / whole));

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < 2 ** 20) return `${Math.round(bytes / 1024)} kB`;
  const [size, unit] = bytes < 2 ** 30 ? [2 ** 20, 'MB'] : [2 ** 30, 'GB'];
  return `${(bytes / size).toFixed(1).replace(/\.0$/, '')} ${unit}`;
}

/** Names the first few of a list, and counts the rest. */
export const formatSome = (names: string[], shown = 5): string =>
  names.slice(0, shown).join(', ') + (names.length > shown ? ` and ${formatCount(names.length - shown)} more` : '');

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Returns the first line that is not blank, shortened to `limit` characters. */
export function firstLine(text: string, limit: number): string {
  const [line = ''] = text.trimStart().split('\n', 1);
  return line.length > limit ? `${line.slice(0, limit - 1).toWellFormed()}…` : line.trimEnd();
}
