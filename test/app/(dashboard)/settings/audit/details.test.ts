import { expect, test } from 'vitest';
import { describeDetails } from '@/app/(dashboard)/settings/audit/details';

test.each([
  [{ monthlyUsd: 250, dailyUsd: null, hard: true }, 'Monthly: $250.00 · Daily: not set · Hard limit: yes'],
  [{ kind: 'rate_limited', seconds: 7200, comment: '' }, 'Kind: rate limited · For: 2 h'],
  [{ aliases: [{ alias: 'a_b', model: 'm' }], prices: [] }, 'Aliases: (alias: a_b; model: m) · Prices: none'],
])('the details %j read as “%s”', (details, text) => {
  expect(describeDetails(details)).toBe(text);
});
