import { expect, test } from 'vitest';
import { toDollars } from '@/lib/base/money';
import { PRICES } from '@/lib/pricing/built-in';
import { canonicalModel } from '@/lib/pricing/models';
import { billFor, billTotal } from '@/lib/pricing/pricing';
import { NO_TOKENS } from '@/lib/wire/tokens';
import { T0 } from '../../../support/feed';

const MILLION = 1_000_000;

function dollars(model, tokens, terms) {
  const bill = billFor(
    PRICES,
    canonicalModel(model),
    { ...NO_TOKENS, ...tokens },
    { at: T0, fast: false, usOnly: false, promptSize: 0, ...terms },
  );
  return bill && toDollars(billTotal(bill));
}

test.each([
  ['claude-opus-4-8[1m]', 'claude-opus-4-8'],
  ['claude-opus-4-5-20251101', 'claude-opus-4-5'],
  ['claude-sonnet-4-20250514', 'claude-sonnet-4'],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'claude-sonnet-4-5'],
  ['global.anthropic.claude-opus-4-6-v1[1m]', 'claude-opus-4-6'],
  ['claude-3-5-sonnet-v2@20241022', 'claude-3-5-sonnet'],
  ['glm-5.1', 'glm-5.1'],
])('%s is priced as %s', (id, model) => expect(canonicalModel(id)).toBe(model));

test.each([
  ['cache writes by their lifetime', 'claude-opus-5-6', { cacheWrite: 3 * MILLION, cacheWrite1h: MILLION }, {}, 18],
  ['fast mode by the model’s own factor', 'claude-opus-4-7', { output: MILLION }, { fast: true }, 150],
  ['US-only inference', 'claude-opus-5-6', { input: MILLION }, { usOnly: true }, 4.4],
  ['a prompt at the tier’s edge', 'claude-haiku-5-5', { output: MILLION }, { promptSize: 100_000 }, 0.5],
  ['a prompt over it', 'claude-haiku-5-5', { output: MILLION }, { promptSize: 100_001 }, 2.5],
  ['web searches', 'claude-opus-5-6', { webSearches: 3 }, { fast: true }, 0.03],
  ['a day before a price changed', 'claude-sonnet-5-5', { cacheRead: MILLION }, { at: Date.parse('2026-09-30') }, 0.2],
  ['a day after', 'claude-sonnet-5-5', { cacheRead: MILLION }, { at: Date.parse('2026-10-01') }, 0.1],
])('the table prices %s', (_what, model, tokens, terms, expected) =>
  expect(dollars(model, tokens, terms)).toBe(expected),
);

test('a model that is not in the table has no price, not even a relative’s', () => {
  expect(dollars('claude-opus-5-7', { input: MILLION })).toBeUndefined();
});
