import { type Command, InvalidArgumentError, Option } from 'commander';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time';
import { MAX_LABELS } from '@/lib/wire/limits';
import { storableName } from '@/lib/wire/text';

function addLabel(text: string, labels: Record<string, string> = {}): Record<string, string> {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined || value === undefined) throw new InvalidArgumentError('Write it as key=value.');
  // An empty value is usually a variable that was not set. Neither that nor a long one is a reason to stop a run.
  const all = value === '' ? labels : { ...labels, [storableName(key)]: storableName(value) };
  if (Object.keys(all).length > MAX_LABELS) throw new InvalidArgumentError(`There may be ${MAX_LABELS} labels.`);
  return all;
}

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

/** Node's timers overflow at just under 25 days. */
const MAX_DURATION_MS = 24 * DAY;

/** Parses a duration such as `1h30m` into milliseconds. */
export function duration(text: string): number {
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?)([smhd])/gy)];
  const ms = Math.round(parts.reduce((total, [, count, unit = '']) => total + Number(count) * (UNITS[unit] ?? 0), 0));
  if (parts.map(([part]) => part).join('') !== text || ms < SECOND || ms > MAX_DURATION_MS)
    throw new InvalidArgumentError('Write it as 90s, 10m or 1h30m, from 1s to 24d.');
  return ms;
}

const MAX_DOLLARS = 1e6;

export function dollars(text: string): number {
  const amount = /^\d*\.?\d+$/.test(text) ? Number(text) : 0;
  if (amount <= 0 || amount > MAX_DOLLARS)
    throw new InvalidArgumentError('Write it in US dollars, such as 5 or 0.50, above zero and up to a million.');
  return amount;
}

/** Adds the flags shared by every command that reads events. */
export function withReadingOptions(
  command: Command,
  dryRun = 'print what would leave this host, and send nothing',
): Command {
  return command
    .option('--project <name>', 'the project to count it under (default: from git, else the folder)')
    .option('--label <key=value>', 'tag the sessions; may be repeated', addLabel)
    .addOption(
      new Option('--content <mode>', 'send text or not (default: full for streams, none for transcripts)').choices([
        'full',
        'none',
      ]),
    )
    .option('--redact <regex>', 'also redact this; may be repeated', (pattern, all: string[] = []) => [...all, pattern])
    .option('--dry-run', dryRun);
}
