import { readFile } from 'node:fs/promises';
import { openRoute } from '@/lib/http/route';

export const GET = openRoute({ summary: 'This document' }, async ({ runtime }) =>
  JSON.parse(await readFile(/* turbopackIgnore: true */ runtime.config.openApiFile, 'utf8')),
);
