// A person decides on a request from its text, so nothing may be taken out of that text without saying so.
import type { Content } from '@/lib/wire/event';
import { revealHidden } from '@/lib/wire/text';
import { isFields } from './raw';
import { MAX_TEXT_LENGTH, Scrubber, scrubText } from './scrub';
import { withoutEscapes } from './wrappers';

/** This is deeper than the scrubber goes, so whatever lies below it is cut. */
const MAX_DEPTH = 40;

function mapTexts(value: unknown, map: (text: string) => string, depth = 0): unknown {
  if (typeof value === 'string') return map(value);
  if (depth === MAX_DEPTH) return null;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, map, depth + 1));
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, map, depth + 1)]));
}

/** A terminal escape that is spelt out could keep the secret beside it from being recognised. */
function mayHideSecret(text: string, patterns: RegExp[]): boolean {
  const bare = withoutEscapes(text);
  return bare !== text && (bare.length > MAX_TEXT_LENGTH || scrubText(bare, patterns) !== bare);
}

/** Makes a request's hidden characters visible, then redacts and cuts it like any content. */
export function scrubRequest({ inputs = [] }: Content, patterns: RegExp[]): { content: Content; isPartial: boolean } {
  const mapInputs = (map: (text: string) => string): Content['inputs'] =>
    inputs.map(({ id, input }) => ({ id, input: mapTexts(input, map) }));
  const content = new Scrubber(patterns).content({
    inputs: mapInputs((text) => revealHidden(mayHideSecret(text, patterns) ? withoutEscapes(text) : text)),
  });
  return { content, isPartial: JSON.stringify(content.inputs) !== JSON.stringify(mapInputs(revealHidden)) };
}
