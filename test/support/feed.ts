// Takes messages through the real parser and the real ingest, in this process and on a given clock.

import { locator } from '@/agent/host/project';
import { ingest } from '@/lib/pipeline/ingest/ingest';
import { validateBatch } from '@/lib/pipeline/ingest/validate';
import { Backdater } from '@/lib/stream/backdate';
import { StreamReader } from '@/lib/stream/reader';
import { listSessions } from '@/lib/views/sessions/list';
import { nextUuid } from './ids';
import { ndjson } from './recordings';

export const T0 = Date.parse('2026-12-25T12:00:00Z');
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const HOST = { id: 'host-1', name: 'build-01', agentVersion: '0.1.0', ephemeral: false };

export function newReader({ project, content = 'full', patterns = [], ...options } = {}, checkpoint = undefined) {
  return new StreamReader(
    { privacy: { content, patterns, hashKey: 'key' }, locate: locator({ project }), ...options },
    checkpoint,
  );
}

export function eventsOf(input, options = {}) {
  const reader = newReader(options);
  const bytes = Buffer.from(Array.isArray(input) ? ndjson(input) : input);
  return [...reader.push(bytes, options.readAt ?? T0), ...reader.end(options.readAt ?? T0)];
}

export const sourceOf = (fields) => ({
  id: nextUuid(),
  kind: 'file',
  history: true,
  ended: true,
  skippedLines: 0,
  ...fields,
});

/** A finished file, as `import` sends it. */
export const fileOf = (messages, options) => ({
  source: sourceOf(),
  events: new Backdater().apply(eventsOf(messages, options)),
});

export const PUBLIC_URL = 'https://runvigil.example';

export const readContextAt = (now = T0) => ({ publicUrl: PUBLIC_URL, now, seesContent: true });

export const serverTimeAt = (now, listeningSince = 0) => ({ now, listeningSince });

export async function deliver(db, parts, now = T0, sentAt = now, host = HOST, token = undefined) {
  const onTheWire = JSON.parse(JSON.stringify({ version: 1, sentAt, host, parts }));
  const { receipts, ...changed } = await ingest(db, [{ ...validateBatch(onTheWire), token }], serverTimeAt(now));
  return { receipt: receipts[0], ...changed };
}

/** Each file in a batch of its own, written a second after the one before. */
export async function importFiles(db, files, options = {}) {
  for (const [index, messages] of files.entries())
    await deliver(db, [fileOf(messages, { readAt: T0 - MINUTE + index * SECOND, ...options })]);
}

/** A source that is still being written. */
export function liveSource(db, { project, host, token, ...fields } = {}) {
  const reader = newReader({ project });
  const source = sourceOf({ kind: 'child', history: false, ended: false, ...fields });
  const send = (events, at, more) =>
    deliver(db, [{ source: { ...source, currentAt: at, ...more }, events }], at, at, host, token);
  return {
    write: (messages, at = T0) => send(reader.push(Buffer.from(ndjson(messages)), at), at),
    note: (meta, at) => send(reader.insert({ meta }, nextUuid(), at), at),
    beat: (at, more) => send([], at, more),
    end: (at = T0, exit = undefined) =>
      send(
        [
          ...(exit ? reader.insert({ meta: { kind: 'exit', ...exit } }, `exit-${source.id}`, at) : []),
          ...reader.end(at),
        ],
        at,
        { ended: true },
      ),
  };
}

export const allSessions = async (db, now = T0) => (await listSessions(db, { limit: 200 }, readContextAt(now))).items;
