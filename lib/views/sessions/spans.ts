// Divides a session's time between the model, tools and waiting.
import { z } from 'zod';
import { sum } from '@/lib/base/collections';

const kindSchema = z.enum(['model', 'tool', 'waiting']);

const spanSchema = z.object({
  kind: kindSchema,
  label: z.string().describe('The name of the tool, or what the session waited for.'),
  from: z.number().describe('Milliseconds since 1970.'),
  to: z.number().describe('Milliseconds since 1970.'),
  eventKey: z.string().nullable(),
});

/** A slice is one or more neighbouring spans that are drawn together. Its other fields are those of the longest. */
const sliceSchema = spanSchema.extend({
  share: z.number().describe('The fraction of the whole width that the slice takes.'),
  shares: z.record(kindSchema, z.number()).describe('`share`, split by kind.'),
});

export const timelineSchema = z.object({
  totalMs: z.record(kindSchema, z.number()),
  slices: z.array(sliceSchema).describe('In order of time, for drawing.'),
  isShortened: z.boolean().describe('A pause between turns takes less width than its length calls for.'),
  longest: z.array(spanSchema),
});

export type SpanKind = z.infer<typeof kindSchema>;
export type Span = z.infer<typeof spanSchema>;
export type Slice = z.infer<typeof sliceSchema>;
type Timeline = z.infer<typeof timelineSchema>;

export const BETWEEN_TURNS = 'Between turns';

const SLICES_PER_WIDTH = 200;
const LONGEST_SHOWN = 3;

/** A pause is drawn no wider than this share of the working time, so that a long one leaves room for the turns. */
const WIDEST_PAUSE = 0.05;

const lengthOf = ({ from, to }: Span): number => to - from;

/** Where spans overlap, the time goes to the one that began first. Time that no span covers is the model's. */
function withoutOverlaps(known: Span[], from: number, to: number): Span[] {
  const spans: Span[] = [];
  let at = from;
  for (const span of known.toSorted((a, b) => a.from - b.from || b.to - a.to)) {
    if (span.from > at)
      spans.push({ kind: 'model', label: 'Model', from: at, to: Math.min(span.from, to), eventKey: span.eventKey });
    spans.push({ ...span, from: Math.max(at, span.from), to: Math.min(span.to, to) });
    at = Math.max(at, span.to);
  }
  spans.push({ kind: 'model', label: 'Model', from: at, to, eventKey: null });
  return spans.filter((span) => lengthOf(span) > 0);
}

function slicesOf(spans: Span[]): Pick<Timeline, 'slices' | 'isShortened'> {
  const workMs = sum(spans.filter(({ label }) => label !== BETWEEN_TURNS).map(lengthOf));
  const widthOf = (span: Span): number =>
    span.label === BETWEEN_TURNS ? Math.min(lengthOf(span), Math.max(1, workMs * WIDEST_PAUSE)) : lengthOf(span);
  const whole = sum(spans.map(widthOf));
  const slices: Slice[] = [];
  for (const span of spans) {
    const share = widthOf(span) / whole;
    const last = (slices.at(-1)?.share ?? 1) + share <= 1 / SLICES_PER_WIDTH ? slices.pop() : undefined;
    const shares = { model: 0, tool: 0, waiting: 0, ...last?.shares };
    shares[span.kind] += share;
    slices.push({
      ...(last && lengthOf(last) >= lengthOf(span) ? last : span),
      share: (last?.share ?? 0) + share,
      shares,
    });
  }
  return { slices, isShortened: spans.some((span) => widthOf(span) < lengthOf(span)) };
}

/** `known` holds the spans of the tool calls and the waits. */
export function timelineOf(known: Span[], from: number, to: number): Timeline {
  const spans = withoutOverlaps(known, from, to);
  const total = (kind: SpanKind): number => sum(spans.filter((span) => span.kind === kind).map(lengthOf));
  return {
    totalMs: { model: total('model'), tool: total('tool'), waiting: total('waiting') },
    ...slicesOf(spans),
    longest: spans
      .filter(({ label }) => label !== BETWEEN_TURNS)
      .sort((a, b) => lengthOf(b) - lengthOf(a))
      .slice(0, LONGEST_SHOWN),
  };
}
