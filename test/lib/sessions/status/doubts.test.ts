import { describe, expect, test } from 'vitest';
import { FoldedSession, runOf } from '@/test/support/decisions';
import { fileOf } from '@/test/support/feed';
import { call, init, prompt, reply, result, row, toolResult } from '@/test/support/messages';

const say = (text, fields) => reply({ content: [{ type: 'text', text }], stop: 'end_turn', ...fields });
const command = (id, printed, isError, fields) => [
  call(id, 'Bash', { command: 'npm test' }, fields),
  toolResult(id, printed, { isError, ...fields }),
];
const failing = (id, fields) => command(id, 'Exit code 1\n3 failing', true, fields);
const edit = () => [call('e', 'Write', { file_path: '/a.js', content: 'a' }), toolResult('e')];

const FORMS = {
  stream: (messages) => [init(), ...messages, result()],
  transcript: (messages) => [prompt('Fix it'), ...messages].map((message) => row(message, 'sdk-cli')),
};

describe.each([[['stream']], [['transcript']], [['stream', 'transcript']], [['transcript', 'stream']]])(
  'from %j with no content',
  (forms) => {
    test.each([
      ['a last command that failed', [...failing('a'), say('Done.')], ['command_failed']],
      ['a failure that was put right', [...failing('a'), ...command('b', 'ok', false), say('Done.')], []],
      ['a last call that is no command', [...command('a', 'File does not exist.', true), say('It is gone.')], []],
      ['a question', [say('I found two. Which one do you mean?')], ['question']],
      ['a question after an edit', [...edit(), say('Should I continue with the rest?')], []],
      ['an offer after an answer', [say('It rounds twice. Would you like me to explain more?')], []],
      ['giving up', [...edit(), say('I couldn’t fix the tests.')], ['gave_up']],
      ['finding no fault', [say('I could not find any bugs.')], []],
      ['giving up and then trying on', [say('I cannot fix this yet.'), ...edit(), say('Fixed.')], []],
    ])('%s', (_, messages, codes) => {
      const session = new FoldedSession();
      for (const form of forms) session.deliver(fileOf(FORMS[form](messages), { content: 'none' }));
      expect(session.derived.status).toBe('succeeded');
      expect(session.derived.doubts?.map(({ code }) => code) ?? []).toEqual(codes);
    });
  },
);

test('a doubt points to its evidence, and the next turn clears it', () => {
  const messages = failing('a');
  const session = runOf([init(), ...messages, say('Done.'), result()]);
  expect(session.derived.doubts).toEqual([{ code: 'command_failed', exitCode: 1, eventKey: messages[1].uuid }]);
  expect(session.write([init(), say('Done.'), result()]).derived.doubts).toBeUndefined();
});

test('a subagent’s failed command is no doubt, and a failed session has none', () => {
  const inSubagent = failing('a', { parent_tool_use_id: 'task' });
  expect(runOf([init(), ...inSubagent, say('Done.'), result()]).derived.doubts).toBeUndefined();
  expect(runOf([init(), ...failing('a'), result({ is_error: true })]).derived.doubts).toBeUndefined();
});
