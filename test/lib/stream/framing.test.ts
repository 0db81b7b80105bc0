import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_LINE_BYTES } from '@/lib/stream/lines';
import { eventSchema } from '@/lib/wire/event';
import { eventsOf, newReader, T0 } from '../../support/feed';
import { init, reply, result, toolResult } from '../../support/messages';
import { firstToolResult, ndjson, recording } from '../../support/recordings';

const { stream } = recording('2.1.358/tools');
firstToolResult(stream).content = 'a\u2028b\u2029c\u0085d 日本語 🙂 \u0a05\u0100 {"braces": "}"}';
const clean = ndjson(stream);
const pretty = stream.map((message) => JSON.stringify(message, null, 2));
const eachLine = (text, change) => `${text.trimEnd().split('\n').map(change).join('\n')}\n`;
const cut = (line) => line.match(/.{1,400}/gsu);
const STAMP = '2026-03-04T05:06:07.123456789Z';

const SAVED_AS = {
  'CRLF and blank lines': eachLine(clean, (line) => `${line}\r\n\r`),
  'UTF-8 with a byte order mark': `\uFEFF${clean}`,
  'UTF-16 from PowerShell': Buffer.from(`\uFEFF${clean.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'big-endian UTF-16': Buffer.from(`\uFEFF${clean}`, 'utf16le').swap16(),
  'a file with no final newline': clean.trimEnd(),
  'a CI log with timestamps': eachLine(clean, (line) => `${STAMP} ${line}`),
  'coloured compose output': eachLine(clean, (line) => `\x1b[36mworker-1  | \x1b[0m${line}`),
  'a terminal capture': eachLine(clean, (line) => `\x1b[2J\x1b[H${line}\x1b[?25h`),
  'a logger’s output': eachLine(clean, (line) => `[job {7}] INFO ${line} (ok)`),
  'a log with noise and cut lines': eachLine(
    clean,
    (line) => `[warn] {option}\n{"type":"assis\n42\nnull\n{"type":"user",\n${line}`,
  ),
  'one JSON array on one line': JSON.stringify(stream),
  'a pretty-printed array': JSON.stringify(stream, null, 2),
  'pretty-printed objects': pretty.join('\n'),
  'pretty-printed objects in a CI log': eachLine(pretty.join('\n'), (line) => `${STAMP} ${line}`),
  'objects with nothing between them': clean.replaceAll('\n', ''),
  'a CRI log with split lines': eachLine(clean, (line) =>
    cut(line)
      .map(
        (part, index, all) =>
          `${STAMP} stdout ${index === all.length - 1 ? 'F' : 'P'} ${part}\n${STAMP} stderr F warning`,
      )
      .join('\n'),
  ),
  'Docker’s JSON log with split lines': eachLine(clean, (line) =>
    cut(`${line}\n`)
      .map((log) => JSON.stringify({ log, stream: 'stdout' }))
      .join('\n'),
  ),
};

function readInChunks(bytes, sizes) {
  const reader = newReader();
  const events = [];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const size = sizes[turn % sizes.length];
    events.push(...reader.push(bytes.subarray(at, at + size), T0));
    at += size;
  }
  return [...events, ...reader.end(T0)];
}

describe.each(Object.entries(SAVED_AS))('%s', (_name, saved) => {
  const bytes = Buffer.from(saved);
  const expected = eventsOf(clean);

  test('gives the events of the clean log, however it is chunked', () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1, maxLength: 6 });
    fc.assert(
      fc.property(sizes, (some) => void expect(readInChunks(bytes, some)).toEqual(expected)),
      { seed: 1, numRuns: 12, examples: [[[1]]] },
    );
  });

  test('can be taken up again at any checkpoint', () => {
    const property = fc.property(fc.nat(bytes.length), (stop) => {
      const first = newReader();
      const before = first.push(bytes.subarray(0, stop), T0);
      const checkpoint = JSON.parse(JSON.stringify(first.checkpoint));
      const second = newReader({}, checkpoint);
      const after = [...second.push(bytes.subarray(checkpoint.offset), T0), ...second.end(T0)];
      expect([...before.slice(0, checkpoint.decoder.position), ...after]).toEqual(expected);
    });
    fc.assert(property, { seed: 2, numRuns: 12 });
  });
});

test('a partial line waits for the rest', () => {
  const reader = newReader();
  const line = Buffer.from(ndjson([init()]));
  expect([...reader.push(line.subarray(0, -9), T0), ...reader.pause(T0)]).toEqual([]);
  expect(reader.checkpoint.offset).toBe(0);
  expect(reader.push(line.subarray(-9), T0)).toHaveLength(1);
  expect(reader.skippedLines).toBe(0);
});

test('a whole message with no newline is taken from a file that may grow', () => {
  const reader = newReader();
  reader.push(Buffer.from(JSON.stringify(init())), T0);
  expect(reader.pause(T0)).toHaveLength(1);
});

test.each([
  ['{"type":"assistant", broken', '{"a":', 'plain text', '{oops}'],
  ['{"a":', 'plain text', 'more', '}'],
  ['{"a":', 'plain text', 'more', '"cut'],
])('bad lines that could have been one object are each counted: %s %s %s %s', (...lines) => {
  const reader = newReader();
  const events = reader.push(Buffer.from(`${lines.join('\n')}\n${ndjson([init()])}`), T0);
  expect([events.length, reader.skippedLines]).toEqual([1, 4]);
});

test('malformed lines are counted and skipped, and blank ones are not counted', () => {
  const reader = newReader();
  const events = reader.push(Buffer.from(`banner\n\n{"type":"assis\n{"no":"type"}\n${ndjson([init()])}`), T0);
  expect([events.length, reader.skippedLines]).toEqual([1, 3]);
});

test('a message written into the middle of another damages those two lines and no others', () => {
  const outer = JSON.stringify(reply());
  const at = outer.indexOf('assistant');
  const reader = newReader();
  const events = reader.push(
    Buffer.from(`${outer.slice(0, at)}${JSON.stringify(init())}\n${outer.slice(at)}\n${ndjson([result()])}`),
    T0,
  );
  expect(events.map((event) => event.meta.kind)).toEqual(['result']);
  expect(reader.skippedLines).toBe(2);
});

test('timestamps that Docker put inside a long line are taken out', () => {
  const line = JSON.stringify(toolResult('t1', 'x'.repeat(20_000)));
  const [event] = eventsOf(`${STAMP} ${line.slice(0, 16_384)}${STAMP} ${line.slice(16_384)}\n`);
  expect(event.content.outputs[0].text).toBe('x'.repeat(20_000));
});

test('a line of 64 MB is read, and a longer one leaves a marker between its neighbours', () => {
  const lineOf = (bytes) => {
    const [before, after] = JSON.stringify(toolResult('t1', '@')).split('@');
    return `${before}${' '.repeat(bytes - before.length - after.length)}${after}\n`;
  };
  const log = Buffer.from(ndjson([init()]) + lineOf(MAX_LINE_BYTES) + lineOf(MAX_LINE_BYTES + 1) + ndjson([result()]));
  const events = readInChunks(log, [65_536]);
  expect(events.map((event) => event.meta.kind)).toEqual(['init', 'user', 'gap', 'result']);
  expect(events[2]).toMatchObject({ sessionId: 's1', meta: { bytes: MAX_LINE_BYTES + 1 } });
});

test('no bytes make the reader throw, and the message after them survives', () => {
  const scrap = fc.oneof(
    fc.uint8Array({ maxLength: 40 }).map(Buffer.from),
    fc.constantFrom('{', '}', '[', '"', '\\', '\n', '{"type":').map(Buffer.from),
  );
  const property = fc.property(fc.array(scrap, { maxLength: 30 }), (scraps) => {
    const events = eventsOf(Buffer.concat([Buffer.from('start\n'), ...scraps, Buffer.from(`\n${ndjson([result()])}`)]));
    expect(events.at(-1).meta.kind).toBe('result');
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test('whatever value a field has, the event that comes of it is one that the server accepts', () => {
  const messages = ['tools', 'partial', 'subagent-background', 'rate-limit-oauth', 'retries', 'compact-auto']
    .map((name) => recording(`2.1.358/${name}`))
    .flatMap(({ stream, transcripts }) => [stream, ...transcripts].flat());
  const places = (value) =>
    value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])])
      : [];
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('', '\0', '\ud83d', 'x'.repeat(999), -1, 0.5, 1e300),
  );
  const property = fc.property(fc.constantFrom(...messages), fc.nat(), odd, (original, choice, value) => {
    const message = structuredClone(original);
    const [holder, key] = places(message).at(choice % places(message).length);
    holder[key] = value;
    for (const event of eventsOf([init(), message])) expect(eventSchema.safeParse(event).error).toBeUndefined();
  });
  fc.assert(property, { seed: 4, numRuns: 3000 });
});
