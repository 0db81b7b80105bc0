import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { startBudgetCheck } from '@/agent/control/budget';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const refusingAfter = (ms) => (_path, _body, signal) =>
  new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    setTimeout(() => resolve({ status: 200, text: '{"refusal":"The budget is used up."}' }), ms);
  });

async function refusalOf({ setUpMs, answerMs }) {
  const check = startBudgetCheck(refusingAfter(answerMs), 'shop');
  await vi.advanceTimersByTimeAsync(setUpMs);
  const refusal = check.refusal();
  await vi.runAllTimersAsync();
  return refusal;
}

test('a slow start of the agent does not use up the time that the server has to refuse a run', async () => {
  expect(await refusalOf({ setUpMs: 1000, answerMs: 2400 })).toBe('The budget is used up.');
});

test('a run may start once the agent has waited 1.5 s for the server', async () => {
  expect(await refusalOf({ setUpMs: 1000, answerMs: 2600 })).toBeUndefined();
});
