import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { isKnownType } from '@/lib/stream/known';
import { eventsOf } from '../../support/feed';
import { ROOT } from '../../support/paths';

test('no recording has a message of an unknown type', () => {
  const folder = path.join(ROOT, 'test/fixtures');
  const events = fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => /^\d.*\.jsonl$/.test(file))
    .flatMap((file) => eventsOf(fs.readFileSync(path.join(folder, file))));
  expect(events.length).toBeGreaterThan(500);
  expect(events.filter(({ meta }) => meta.kind === 'unknown' && !isKnownType(meta.type))).toEqual([]);
});

test.each([
  ['a type that is passed on unread', 'pr-link', true],
  ['a type that only an older agent did not know', 'system/local_command', true],
  ['a new type', 'novel', false],
  ['a new kind of system message', 'system/novel', false],
])('%s, such as %s, is known: %s', (_what, name, expected) => {
  expect(isKnownType(name)).toBe(expected);
});
