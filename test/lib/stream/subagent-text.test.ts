import { expect, test } from 'vitest';
import { answerIn } from '@/lib/stream/subagent-text';

test.each([
  'One.\nTwo.',
  'One.\nTwo.\nagentId: a78 (for resuming)',
  '[Subagent hand-back] A preamble.\n  One.\n  Two.\nagentId: a4c (to continue)\n<usage>tool_uses: 2\nduration_ms: 1</usage>',
])('a subagent’s answer is read out of %j', (result) => {
  expect(answerIn(result)).toBe('One.\nTwo.');
});
