// Merges the versions of one event that different sources deliver, such as a stream and its transcript.

import { mergeBy } from '@/lib/base/collections';
import type { Content, Context } from '@/lib/wire/event';
import type { Meta, ModelTotal, ToolResult, Usage } from '@/lib/wire/meta';
import type { CallOutput } from '@/lib/wire/output';
import { larger } from '@/lib/wire/tokens';
import { capabilitiesOfEvent } from './capabilities';
import type { SessionEvent, SourcePosition } from './event';

/** Returns `first`, with its missing fields taken from `second`. */
function filled<Value extends object>(first: Value, second: Value): Value {
  return { ...second, ...Object.fromEntries(Object.entries(first).filter(([, value]) => value !== undefined)) };
}

function either<Value>(
  a: Value | undefined,
  b: Value | undefined,
  both: (a: Value, b: Value) => Value,
): Value | undefined {
  return a === undefined || b === undefined ? (a ?? b) : both(a, b);
}

function union<Item extends { id: string }>(a: Item[], b: Item[]): Item[] {
  return mergeBy([...a, ...b], (item) => item.id, filled);
}

const mergeUsage = (a: Usage, b: Usage): Usage => ({ ...filled(a, b), tokens: larger(a.tokens, b.tokens) });

const mergeTotals = (a: ModelTotal[], b: ModelTotal[]): ModelTotal[] =>
  a.map((total, index) => (b[index]?.model === total.model ? filled(total, b[index]) : total));

/** A stream has no patch for a subagent's edit, but the transcript has. */
function mergeOutput(a: CallOutput, b: CallOutput): CallOutput {
  const edit = either(a.edit, b.edit, (first, second) =>
    first.isEstimate && !second.isEstimate ? { ...second, fileHash: first.fileHash } : first,
  );
  return { ...filled(a, b), edit };
}

const mergeResults = (a: ToolResult, b: ToolResult): ToolResult => ({
  ...filled(a, b),
  produced: either(a.produced, b.produced, mergeOutput),
});

/** A newer agent reads more from the same message, so a file that is imported again fills in fields. */
function mergeMeta(a: Meta, b: Meta): Meta {
  if (a.kind === 'assistant' && b.kind === 'assistant') {
    return { ...filled(a, b), calls: union(a.calls, b.calls), usage: either(a.usage, b.usage, mergeUsage) };
  }
  if (a.kind === 'user' && b.kind === 'user') {
    const results = mergeBy([...a.results, ...b.results], ({ id }) => id, mergeResults);
    return { ...filled(a, b), results, role: results.length > 0 ? 'results' : a.role };
  }
  if (a.kind === 'result' && b.kind === 'result') {
    const [totals, sinceLast] = [
      either(a.totals, b.totals, mergeTotals),
      either(a.sinceLast, b.sinceLast, mergeTotals),
    ];
    return { ...filled(a, b), totals, sinceLast, usage: either(a.usage, b.usage, filled) };
  }
  if (a.kind === 'saved_total' && b.kind === 'saved_total') return { ...a, totals: mergeTotals(a.totals, b.totals) };
  if (a.kind === 'task' || a.kind === 'notice') return a.kind === b.kind ? filled<Meta>(a, b) : a;
  return a.kind === 'unknown' ? b : a;
}

export function projectRank(from: Context['projectFrom']): number {
  return from ? { agent: 1, cwd: 2, flag: 3 }[from] : 0;
}

/** A later `--project` wins, so that importing again corrects a name. */
function mergeContext(stored: Context, incoming: Context): Context {
  const isBetter =
    incoming.projectFrom === 'flag' || projectRank(incoming.projectFrom) > projectRank(stored.projectFrom);
  const { project, projectFrom } = isBetter ? incoming : stored;
  const unattended = incoming.unattended ?? stored.unattended;
  return { ...filled(stored, incoming), project, projectFrom, unattended: stored.unattended || unattended };
}

function betterTime(a: SessionEvent, b: SessionEvent): Pick<SessionEvent, 'at' | 'clock'> {
  const rank = { cli: 2, read: 1, guess: 0 };
  const { at, clock } = (rank[a.clock] - rank[b.clock] || b.at - a.at) >= 0 ? a : b;
  return { at, clock };
}

/** Where the two disagree, the authoritative source wins. Merging the same event a second time changes nothing. */
export function mergeEvents(stored: SessionEvent, incoming: SessionEvent): SessionEvent {
  const isBetterSource = capabilitiesOfEvent(incoming).isAuthoritative && !capabilitiesOfEvent(stored).isAuthoritative;
  const [lead, other] = isBetterSource ? [incoming, stored] : [stored, incoming];
  const unseen = incoming.positions.filter(
    ({ sourceId }) => !stored.positions.some((known) => known.sourceId === sourceId),
  );
  const earlier = (known: SourcePosition): SourcePosition => {
    const again = incoming.positions.find(({ sourceId }) => sourceId === known.sourceId);
    return again && again.position < known.position ? again : known;
  };
  return {
    key: stored.key,
    origin: lead.origin,
    ...betterTime(stored, incoming),
    seenAt: unseen.length > 0 ? Math.min(stored.seenAt, incoming.seenAt) : stored.seenAt,
    meta: mergeMeta(lead.meta, other.meta),
    subagent: either(lead.subagent, other.subagent, filled),
    context: either(stored.context, incoming.context, mergeContext),
    withheld: stored.withheld ?? incoming.withheld,
    history: stored.history && incoming.history,
    positions: [...stored.positions.map(earlier), ...unseen],
  };
}

export function mergeContent(stored: Content, incoming: Content): Content {
  return {
    ...filled(stored, incoming),
    inputs: either(stored.inputs, incoming.inputs, union),
    outputs: either(stored.outputs, incoming.outputs, union),
  };
}
