import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/paths';

const read = (file) => fs.readFileSync(path.join(ROOT, 'dist', file), 'utf8');
const files = fs.readdirSync(path.join(ROOT, 'dist'), { recursive: true });

/** esbuild writes the path of each module in a comment. */
const bundledIn = (file) =>
  read(file).match(/(?<=^\/\/ \S*node_modules\/)(?!\S*node_modules)(?:@[^/]+\/)?[^/]+/gm) ?? [];

const missingFrom = (notices, names) => [...new Set(names)].filter((name) => !notices.includes(`=\n${name} `));

test('the notices name every package that is bundled or copied into dist', () => {
  const bundled = files.filter((file) => /^(?:chunks\/)?[^/]+\.[cm]js$/.test(file)).flatMap(bundledIn);
  const copied = files.flatMap((file) => file.match(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+(?=\/package\.json$)/) ?? []);
  const inPages = ['react', 'recharts', 'd3-shape', 'tailwindcss', '@fontsource-variable/inter'];
  expect(bundled).toContain('postgres');
  expect(copied).toContain('@electric-sql/pglite');
  expect(missingFrom(read('THIRD-PARTY-NOTICES.txt'), [...bundled, ...copied, ...inPages])).toEqual([]);
  expect(read('THIRD-PARTY-NOTICES.txt')).toContain('SIL OPEN FONT LICENSE');
});

test('the single-file agent carries the licences of its own packages', () => {
  const bundled = bundledIn('runvigil-agent.cjs');
  expect(bundled).toContain('commander');
  expect(missingFrom(read('runvigil-agent.cjs'), bundled)).toEqual([]);
  expect(read('runvigil-agent.cjs')).toContain('Permission is hereby granted');
});
