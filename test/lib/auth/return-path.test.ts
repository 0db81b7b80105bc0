import fc from 'fast-check';
import { expect, test } from 'vitest';
import { returnPathOf } from '@/lib/auth/return-path';

test.each(['/', '/sessions/a%20b?event=e1&q=https%3A%2F%2Fa.example', '/alerts#open', '/sign-ins'])(
  'the path %s is kept',
  (path) => expect(returnPathOf(path)).toBe(path),
);

test.each([
  undefined,
  'sessions',
  'https://elsewhere.example/',
  '//elsewhere.example',
  '/\\elsewhere.example',
  '/\t/elsewhere.example',
  '/.//elsewhere.example',
  'javascript:void 0',
  '/sign-in/sso',
  '/a/../sign-out',
  `/${'a'.repeat(2000)}`,
])('case %# leads to the overview', (given) => expect(returnPathOf(given)).toBe('/'));

test('no text leads off the site, or breaks a header', () => {
  const piece = fc.constantFrom(
    '/',
    '\\',
    '.',
    '..',
    '%2f',
    '%2e',
    '\t',
    '\n',
    ' ',
    '@',
    ':',
    '?',
    '#',
    'é',
    'a.example',
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const path = returnPathOf(`/${pieces.join('')}`);
      expect(new URL(path, 'https://runvigil.example').origin).toBe('https://runvigil.example');
      expect(path).toMatch(/^[!-~]+$/);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
