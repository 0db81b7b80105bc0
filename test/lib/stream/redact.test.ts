import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyBuiltInPatterns, PATTERNS_WITH_KEYWORDS, redact } from '@/lib/stream/redact';

const ATOM = String.raw`\\.|\[(?:\\.|[^\]\\])*\]|[^()[\\]`;
const LOOKAROUND = new RegExp(String.raw`\(\?<?[=!](?:${ATOM}|\((?:${ATOM})*\))*\)`, 'g');

/** fast-check cannot generate from assertions or references, so some of this text only nearly matches. */
function textLike({ source, ignoreCase }: RegExp): fc.Arbitrary<string> {
  const plain = source.replace(LOOKAROUND, '').replace(/\\[bB]|\?<quote>/g, '');
  const text = fc.stringMatching(new RegExp(`^(?:${plain})$`));
  const withDigits = text.map((one) => one + '1a2b'.repeat(5));
  return fc.oneof(text, withDigits, ignoreCase ? withDigits.map((one) => one.toUpperCase()) : text);
}

test('the keyword test never changes what is redacted', () => {
  const around = fc.oneof(fc.constantFrom('', ' ', '\n', '@', '</', '"', 'a'), fc.string());
  for (const pattern of PATTERNS_WITH_KEYWORDS) {
    let redacted = 0;
    const property = fc.property(around, textLike(pattern), around, (...parts) => {
      const text = parts.join('');
      const expected = applyBuiltInPatterns(text);
      redacted += Number(expected !== text);
      return redact(text) === expected;
    });
    fc.assert(property, { seed: 18, numRuns: 300 });
    expect(redacted, pattern.source).toBeGreaterThan(0);
  }
});
