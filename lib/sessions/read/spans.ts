// Divides a session's time between the model, tools and waiting.
import { sum } from '@/lib/costs/money';

export type SpanKind = 'model' | 'tool' | 'waiting';

export interface Span {
  kind: SpanKind;
  /** A tool's name, or what was waited for. */
  label: string;
  from: number;
  to: number;
  eventKey: string | null;
}

export interface Timeline {
  totalMs: Record<SpanKind, number>;
  /** In order, for drawing. Each has its share of the width, and stands for its longest span. */
  slices: (Span & { share: number })[];
  longest: Span[];
}

export const FOR_A_PROMPT = 'Between turns';

const SLOTS = 200;
const LONGEST_SHOWN = 3;

/** A night between two turns would otherwise leave no room for either. */
const WIDEST_PAUSE = 0.05;

const lengthOf = ({ from, to }: Span): number => to - from;

/** Where calls overlap, the time goes to the one that began first. What is left over is the model's. */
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

function slicesOf(spans: Span[]): Timeline['slices'] {
  const workMs = sum(spans.filter(({ label }) => label !== FOR_A_PROMPT).map(lengthOf));
  const widthOf = (span: Span): number =>
    span.label === FOR_A_PROMPT ? Math.min(lengthOf(span), Math.max(1, workMs * WIDEST_PAUSE)) : lengthOf(span);
  const whole = sum(spans.map(widthOf));
  const slices: Timeline['slices'] = [];
  for (const span of spans) {
    const share = widthOf(span) / whole;
    const last = slices.at(-1);
    if (!last || last.share + share > 1 / SLOTS) slices.push({ ...span, share });
    else slices[slices.length - 1] = { ...(lengthOf(span) > lengthOf(last) ? span : last), share: last.share + share };
  }
  return slices;
}

/** `known` are the calls and the waits. */
export function timelineOf(known: Span[], from: number, to: number): Timeline {
  const spans = withoutOverlaps(known, from, to);
  const total = (kind: SpanKind): number => sum(spans.filter((span) => span.kind === kind).map(lengthOf));
  return {
    totalMs: { model: total('model'), tool: total('tool'), waiting: total('waiting') },
    slices: slicesOf(spans),
    longest: spans
      .filter(({ label }) => label !== FOR_A_PROMPT)
      .sort((a, b) => lengthOf(b) - lengthOf(a))
      .slice(0, LONGEST_SHOWN),
  };
}
