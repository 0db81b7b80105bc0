// Ids break ties between events of one instant, so they are seeded: a test must not pass by luck.
import { createHash } from 'node:crypto';

const SEED = process.env.RUNVIGIL_TEST_SEED ?? '1';
let count = 0;

export const nextUuid = () =>
  createHash('md5')
    .update(`${SEED}:${count++}`)
    .digest('hex')
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-');
