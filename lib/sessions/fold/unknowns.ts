// Counts what a session showed that this release does not know, so that a change in the CLI's protocol is noticed.
import type { Meta } from '@/lib/wire/meta';
import { endingOf } from '../status/endings';

export interface Unknown {
  kind: 'message' | 'ending';
  name: string;
  count: number;
}

const MAX_UNKNOWNS = 20;

function unknownIn(meta: Meta): Omit<Unknown, 'count'> | undefined {
  if (meta.kind === 'unknown') return { kind: 'message', name: meta.type };
  const name =
    meta.kind === 'result' ? [meta.terminalReason, meta.ending].find((one) => one && !endingOf(one)) : undefined;
  return name ? { kind: 'ending', name } : undefined;
}

export function foldUnknowns(before: Unknown[], meta: Meta): Unknown[] {
  const found = unknownIn(meta);
  if (!found) return before;
  const known = before.find(({ kind, name }) => kind === found.kind && name === found.name);
  if (known) return before.map((one) => (one === known ? { ...known, count: known.count + 1 } : one));
  return before.length < MAX_UNKNOWNS ? [...before, { ...found, count: 1 }] : before;
}
