import { expect, test } from 'vitest';
import { z } from 'zod';
import { describeFailure } from '@/app/_data/failure-text';
import { parseInput } from '@/lib/base/errors';

function refusal(schema, input) {
  try {
    parseInput(schema, input);
  } catch (error) {
    return error;
  }
}

test.each([
  [z.string(), undefined, 'is required'],
  [z.string().min(1), '', 'must not be empty'],
  [z.string().max(2), 'abc', 'must have at most 2 characters'],
  [z.int(), 1.5, 'must be a whole number'],
  [z.number().positive(), 0, 'must be more than 0'],
  [z.number().max(10_000), 1e5, 'must be at most 10,000'],
  [z.email(), 'me', 'must be an email address, such as name@example.com'],
  [z.enum(['read', 'ingest']), 'all', 'must be one of read, ingest'],
  [z.string().min(3, 'has its own words'), 'a', 'has its own words'],
])('invalid input names its field and says what is needed (%#)', (schema, value, message) => {
  expect(refusal(z.object({ value: schema }), { value })).toMatchObject({
    code: 'invalid_request',
    message: `value: ${message}`,
    fields: [{ field: 'value', message }],
  });
});

test('a fault of the whole request names no field', () => {
  expect(refusal(z.strictObject({}), { colour: 1 })).toMatchObject({
    message: 'The request has no field named colour',
    fields: undefined,
  });
});

test('a page puts the path of a field into words', () => {
  const schema = z.object({ prices: z.array(z.object({ fastFactor: z.number().max(100) })) });
  expect(describeFailure(400, refusal(schema, { prices: [{ fastFactor: 101 }] }))).toBe(
    'Fast factor must be at most 100.',
  );
});
