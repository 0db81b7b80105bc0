// Ids break ties between events of one instant. They are derived from the test's name, so that a test gets the same
// ids in any order. Setting RUNVIGIL_TEST_IDS gives other ids, to check that a test does not pass by luck.
import { createHash } from 'node:crypto';
import { expect } from 'vitest';

const SEED = process.env.RUNVIGIL_TEST_IDS ?? '1';
const counts = new Map();

export function nextUuid() {
  const { currentTestName } = expect.getState();
  const count = counts.get(currentTestName) ?? 0;
  counts.set(currentTestName, count + 1);
  return createHash('md5')
    .update(`${SEED}:${currentTestName}:${count}`)
    .digest('hex')
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-');
}

export const resetIds = () => counts.clear();
