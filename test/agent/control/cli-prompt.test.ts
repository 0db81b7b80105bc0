import { expect, test } from 'vitest';
import { CliPrompt } from '@/agent/control/cli-prompt';
import { MINUTE, SECOND, T0 } from '../../support/feed';

const asking = (elapsed, fields) => ({
  sessionId: 's1',
  pid: process.pid,
  waitsFor: 'permission',
  statusAt: T0 + elapsed,
  ...fields,
});

/** A hook that started at T0. Each look is a second after the last. */
function hook(parent = 0) {
  let [now, isFirst] = [0, true];
  const prompt = new CliPrompt({ parent, startedAt: T0, isFirst: () => isFirst });
  function look(files, place = 'first') {
    [now, isFirst] = [now + SECOND, place === 'first'];
    return prompt.check([files].flat(), now);
  }
  return { prompt, look };
}

test.each([
  ['a killed process', { pid: 2 ** 30 }],
  ['another container', { pidDomain: 'linux:0123:pid:[4026532999]' }],
])('the file of %s does not count as a prompt', (_what, fields) => {
  const { prompt, look } = hook();
  expect([look(asking(-MINUTE, fields)), prompt.wasShown]).toEqual([undefined, false]);
});

test('the prompt of another process in the same session does not count', () => {
  const { prompt, look } = hook(process.ppid);
  look([asking(0), asking(0, { pid: process.ppid, waitsFor: undefined })]);
  expect(prompt.wasShown).toBe(false);
});

test('a request has been answered when the next prompt replaces its own', () => {
  const { look } = hook();
  expect([look(asking(0)), look(asking(0)), look(asking(MINUTE))]).toEqual([undefined, undefined, 'elsewhere']);
});

test.each([
  ['an older prompt', -MINUTE, ['first', 'first']],
  ['a hook that started with it', 0, ['second', 'second']],
  ['a hook that has only just been answered', 0, ['second', 'first']],
])('a request that is queued behind %s stays until its own prompt is replaced', (_what, shownAt, places) => {
  const { look } = hook();
  const outcomes = [
    ...places.map((place) => look(asking(shownAt), place)),
    look(asking(MINUTE)),
    look(asking(MINUTE)),
    look(asking(2 * MINUTE)),
  ];
  expect(outcomes).toEqual([undefined, undefined, undefined, undefined, 'elsewhere']);
});
