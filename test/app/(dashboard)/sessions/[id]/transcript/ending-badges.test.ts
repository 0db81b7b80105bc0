import { expect, test } from 'vitest';
import { announcedEndingBadge, resultBadge } from '@/app/(dashboard)/sessions/[id]/transcript/ending-badges';
import { eventsOf } from '../../../../../support/feed';
import { result } from '../../../../../support/messages';

test.each([
  [{ terminal_reason: 'completed' }, 'good', /^Turn succeeded: 2 steps$/],
  [{ terminal_reason: 'hook_stopped' }, 'neutral', /^Turn interrupted: 2 steps\. A hook stopped the turn; check/],
  [{ stop_reason: 'tool_use' }, 'bad', /^Turn failed: 2 steps\. The turn ended on a tool call, with no answer/],
  [{ terminal_reason: 'novel' }, 'caution', /^The turn ended with `novel`, which .* does not know \(2 steps\)$/],
  [{ num_turns: 0, result: 'Unknown skill: ship' }, 'bad', /^Turn failed\. The slash command was refused/],
  [{ num_turns: 0 }, 'neutral', /without asking the model/],
])('a result that claims success with %j is shown as %s', (fields, tone, label) => {
  const [{ meta }] = eventsOf([result({ num_turns: 2, ...fields })]);
  expect(resultBadge(meta)).toMatchObject({ tone, label: expect.stringMatching(label) });
});

test.each([
  ['command_done', 'neutral', 'The slash command ran'],
  ['command_failed', 'bad', 'The slash command was refused or failed'],
  ['max_turns', 'bad', 'Stopped at its limit of turns'],
  ['tool_deferred', 'neutral', 'A hook deferred a tool call'],
  ['prompt_novel', 'caution', '`prompt_novel`'],
])('a notice of the ending %s is shown as %s', (ending, tone, words) => {
  expect(announcedEndingBadge(ending)).toMatchObject({ tone, label: expect.stringContaining(words) });
});
