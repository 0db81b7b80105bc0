// Counts the lines that a call to Edit, Write or a similar tool changed.
import type { FileEdit } from '@/lib/wire/output';
import { type Fields, fields, list, text } from '../raw';

type Lines = Pick<FileEdit, 'added' | 'removed'>;

const linesOf = (value: unknown): string[] => text(value)?.replace(/\n$/, '').split('\n') ?? [];

/** An edit quotes unchanged lines to show where it applies, so lines that are on both sides do not count. */
function difference(before: unknown, after: unknown): Lines {
  const surplus = new Map<string, number>();
  for (const line of linesOf(after)) surplus.set(line, (surplus.get(line) ?? 0) + 1);
  for (const line of linesOf(before)) surplus.set(line, (surplus.get(line) ?? 0) - 1);
  return total([...surplus.values()].map((count) => ({ added: Math.max(count, 0), removed: Math.max(-count, 0) })));
}

const total = (parts: Lines[]): Lines =>
  parts.reduce((a, b) => ({ added: a.added + b.added, removed: a.removed + b.removed }), { added: 0, removed: 0 });

/** Estimates the lines from a call's input. Returns undefined for a tool that edits no file. */
export function linesInInput(tool: string, input: Fields): Lines | undefined {
  switch (tool) {
    case 'Edit':
      return difference(input.old_string, input.new_string);
    case 'MultiEdit':
      return total(list(input.edits).map((edit) => difference(fields(edit).old_string, fields(edit).new_string)));
    case 'Write':
      return difference('', input.content);
    case 'NotebookEdit':
      return difference('', input.new_source);
    default:
      return undefined;
  }
}

/** Counts the lines in a result's patch. A new file has an empty patch, and its whole content instead. */
export function linesInResult(details: Fields): Lines | undefined {
  if (!Array.isArray(details.structuredPatch)) return undefined;
  if (details.type === 'create') return difference('', details.content);
  const lines = details.structuredPatch.flatMap((hunk) => fields(hunk).lines);
  const startingWith = (sign: string): number => lines.filter((line) => text(line)?.startsWith(sign)).length;
  return { added: startingWith('+'), removed: startingWith('-') };
}
