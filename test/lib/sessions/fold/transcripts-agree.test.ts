import fs from 'node:fs';
import { expect, test } from 'vitest';
import { importOf } from '../../../support/decisions';
import { fixturePath, recording } from '../../../support/recordings';

/** What a transcript gives instead of the stream's status or counts, and why it cannot know better. */
const CANNOT_KNOW = {
  // This recording lacks the row that marks the limit, and without it the exit looks like a kill.
  '2.1.358/max-turns': { statuses: ['lost'] },
  // This release does not say whether a person started the session.
  '2.0.77/subagent': { statuses: ['idle'] },
  // On a resume, only the transcript gets an error result for the call that was killed.
  '2.1.358/resume-after-kill': { toolErrors: 1 },
  // A stream does not show the calls of a workflow's agents, so here the transcript knows more.
  '2.1.358/workflow': { toolCalls: 4 },
};

const WITH_BOTH = fs
  .readdirSync(fixturePath())
  .filter((name) => /^\d/.test(name))
  .flatMap((version) => fs.readdirSync(fixturePath(version)).map((name) => `${version}/${name}`))
  .filter((name) => fs.existsSync(fixturePath(name, 'transcripts')));

function summaryOf(files, sessionIds) {
  const sessions = sessionIds.map((id) => importOf(files, id));
  const metas = sessions.flatMap(({ received }) => received.map(({ event }) => event.meta));
  const distinct = (items) => new Set(items.map(({ id }) => id)).size;
  return {
    statuses: sessions.map((session) => session.statusAt(0)),
    toolCalls: distinct(metas.flatMap((meta) => meta.calls ?? [])),
    toolErrors: distinct(metas.flatMap((meta) => meta.results?.filter(({ isError }) => isError) ?? [])),
  };
}

test.each(WITH_BOTH)('the transcript of %s gives the status and tool counts of its stream', (name) => {
  const { streams, transcripts, sessionIds } = recording(name);
  const streamed = summaryOf(streams, sessionIds);
  expect(summaryOf(transcripts, sessionIds)).toEqual({ ...streamed, ...CANNOT_KNOW[name] });
  expect(summaryOf([...transcripts, ...streams], sessionIds).statuses).toEqual(streamed.statuses);
});

test('a row that we do not know, and that names no session, does not make a transcript lost', () => {
  const { transcripts, id } = recording('2.1.358/tools');
  expect(importOf([[...transcripts[0], { type: 'bookmark' }]], id).statusAt(0)).toBe('succeeded');
});
