import { expect, test } from 'vitest';
import { TopicQueue } from '@/agent/control/topic-queue';
import { init, inSession, reply, result } from '../../support/messages';
import { recording } from '../../support/recordings';

/** Plays prompts (strings) and output in order. Returns each prompt with the session and the turns that it follows. */
function recorded(steps) {
  const queue = new TopicQueue();
  const prompts = [];
  let [sessionId, turns] = [undefined, 0];
  for (const step of steps) {
    if (typeof step === 'string') queue.add(step, () => step !== '/clear' && prompts.push([step, sessionId, turns]));
    else {
      queue.read(step);
      sessionId = step.session_id;
      turns += Number(step.type === 'result');
    }
  }
  queue.flush();
  return prompts;
}

const turn = (id) => inSession(id, [init(), reply(), result()]);
const cleared = (id) => inSession(id, [init(), result()]);

test.each(['2.1.197', '2.1.358'])('with CLI %s, the prompts behind a /clear wait for its session', (version) => {
  const { stream, sessionIds } = recording(`${version}/multiturn`);
  expect(recorded([stream[0], 'One', 'Two', '/clear', 'Three', 'Four', ...stream.slice(1)])).toEqual([
    ['One', sessionIds[0], 0],
    ['Two', sessionIds[0], 0],
    ['Three', sessionIds[1], 3],
    ['Four', sessionIds[1], 3],
  ]);
});

test('each of two queued topics gets its own prompt', () => {
  const output = [...cleared('s2'), ...turn('s2'), ...cleared('s3'), ...turn('s3')];
  expect(recorded([...turn('s1'), '/clear', 'A', '/clear', 'B', ...output])).toEqual([
    ['A', 's2', 2],
    ['B', 's3', 4],
  ]);
});

test('neither a turn that the CLI began itself nor one that ended before a reply is taken for the /clear', () => {
  expect(recorded([init(), '/clear', 'A', reply(), result(), ...cleared('s2'), init()])).toEqual([['A', 's2', 2]]);
  expect(recorded(['Go', init(), '/clear', 'A', result(), ...cleared('s2'), init()]).at(-1)).toEqual(['A', 's2', 2]);
});

test('a /clear that keeps its session id holds nothing back', () => {
  expect(recorded([...turn('s1'), '/clear', 'A', ...cleared('s1'), ...turn('s1')])).toEqual([['A', 's1', 2]]);
});

test('a prompt whose topic never began is still recorded', () => {
  expect(recorded([init(), '/clear', 'A'])).toEqual([['A', 's1', 0]]);
});
