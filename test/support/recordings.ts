import fs from 'node:fs';
import path from 'node:path';
import { nextUuid } from './ids';
import { ROOT } from './paths';

export const fixturePath = (...parts) => path.join(ROOT, 'test/fixtures', ...parts);

export const ndjson = (messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join('');

const parse = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** A scenario such as `2.1.358/tools`, each file as a list of the CLI's messages. */
export function recording(name, rewrite = (text) => text) {
  const files = fs.readdirSync(fixturePath(name), { recursive: true }).sort();
  const load = (pattern) =>
    files
      .filter((file) => pattern.test(file))
      .map((file) => parse(rewrite(fs.readFileSync(fixturePath(name, file), 'utf8'))));
  const streams = load(/^stream/);
  const sessionIds = [
    ...new Set(streams.flat().flatMap((message) => (message.subtype === 'init' ? message.session_id : []))),
  ];
  return {
    streams,
    stream: streams[0],
    transcripts: load(/^transcripts.*\.jsonl$/),
    billed: JSON.parse(fs.readFileSync(fixturePath(name, 'billed.json'), 'utf8')),
    sessionIds,
    id: sessionIds[0],
  };
}

export const timingOf = (name) => JSON.parse(fs.readFileSync(fixturePath(name, 'timing.json'), 'utf8'));

/** The scenario as if it had just happened, under ids that nothing else has. */
export function replay(name) {
  const ids = new Map();
  const renamed = (id, prefix = '') => ids.get(id) ?? ids.set(id, prefix + nextUuid()).get(id);
  return recording(name, (text) =>
    text
      .replace(/[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b(msg_|toolu_)01\w{16,}/g, (id, prefix) =>
        renamed(id, prefix),
      )
      .replace(/"(timestamp|written_at)":"[^"]+"/g, `"$1":"${new Date().toISOString()}"`),
  );
}

const isToolResult = (message) => message.message?.content?.[0]?.type === 'tool_result';

export const firstToolResult = (messages) => messages.find(isToolResult).message.content[0];

/** Cut after the first tool result, where the run waits for the model. */
export function halves(messages) {
  const at = messages.findIndex(isToolResult) + 1;
  return [messages.slice(0, at), messages.slice(at)];
}
