import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { openRoute } from '@/lib/http/route';

export const GET = openRoute(
  { summary: 'This document', response: z.looseObject({ openapi: z.string() }).describe('An OpenAPI 3.1 document.') },
  async ({ runtime }) => JSON.parse(await readFile(/* turbopackIgnore: true */ runtime.config.openApiFile, 'utf8')),
);
