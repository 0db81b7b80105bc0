// The samples that the released code wrote. test/fixtures/README.md says what they hold.
import fs from 'node:fs';
import { result, toolResult, total } from './messages';
import { fixturePath } from './recordings';

export const samplePath = (name) => fixturePath('released', name);

export const sampleText = (name) => fs.readFileSync(samplePath(name), 'utf8');

export const sampleJson = (name) => JSON.parse(sampleText(name));

/** The only file in one of the home's folders. */
export const sampleIn = (folder) => sampleJson(`home/${folder}/${fs.readdirSync(samplePath(`home/${folder}`))[0]}`);

/** When the database was saved. */
export const SAVED_AT = Date.parse('2026-12-29T03:43:55.896Z');

/** The lines that finish the second turn in `job.log`, which brings the session's total to $2. */
export const restOfJob = () => [
  toolResult('call_live', '3 passed', { session_id: 'live', uuid: 'live-6' }),
  result({
    session_id: 'live',
    uuid: 'live-7',
    result_index: 1,
    modelUsage: { 'claude-opus-5-6': total({ input: 500_000, output: 0, costUSD: 2 }) },
  }),
];
