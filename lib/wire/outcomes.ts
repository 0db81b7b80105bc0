// An agent asks how its own sessions ended. A live source's id is random, so only its agent can name it.
import { z } from 'zod';
import { listOf, name } from './fields';

export const outcomesRequestSchema = z.object({ sourceIds: listOf(name) });

export const outcomesSchema = z.object({
  sessions: z
    .array(
      z.object({
        id: z.string(),
        url: z.string(),
        status: z.string(),
        note: z.string().nullable().describe('The reason for the status, or else the doubts. It holds no content.'),
        costUsd: z.number(),
        listCostUsd: z.number(),
        estimated: z.boolean(),
        unpriced: z.boolean(),
      }),
    )
    .describe('The first 200, oldest first.'),
});

export type Outcomes = z.infer<typeof outcomesSchema>;
