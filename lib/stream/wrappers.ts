// Removes what log collectors and terminals put around a line.
import { isFields, parseJson } from './raw';

// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences begin with one
const TERMINAL_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[@-~])/g;
const COMPOSE_PREFIX = /^[\w.-]{1,100} +\| /;
const LEADING_STAMP = /^\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:?\d\d) (?:(stdout|stderr) ([PF]) )?/;
const DOCKER_STAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}Z /g;
const RUNTIME_SPLIT_BYTES = 16 * 1024;

export interface Unwrapped {
  text: string;
  /** A container runtime cut the line here, and the next one continues it. */
  partial: boolean;
  isStderr?: boolean;
}

export const withoutEscapes = (text: string): string => text.replace(TERMINAL_ESCAPE, '');

export function unwrap(line: string): Unwrapped {
  if (line.startsWith('{"log":')) {
    const entry = parseJson(line);
    if (isFields(entry) && typeof entry.log === 'string')
      return { text: entry.log, partial: !entry.log.endsWith('\n'), isStderr: entry.stream === 'stderr' };
  }
  if (line.startsWith('{"') && !line.includes('\x1b')) return { text: line, partial: false };

  const bare = withoutEscapes(line)
    .replace(/^\uFEFF/, '')
    .replace(COMPOSE_PREFIX, '');
  const [stamp = '', stream, part] = LEADING_STAMP.exec(bare) ?? [];
  const text = bare.slice(stamp.length);
  // `docker logs --timestamps` stamps every 16 KiB of a long line, in the middle of its JSON.
  const stampedWithin = stamp && !part && Buffer.byteLength(text) > RUNTIME_SPLIT_BYTES;
  return {
    text: stampedWithin ? text.replace(DOCKER_STAMP, '') : text,
    partial: part === 'P',
    isStderr: stream === 'stderr',
  };
}
