import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { sessions } from '@/db/schema/sessions';

export const outputCountsSchema = z.object({
  commits: z.int(),
  filesChanged: z.int().describe('Files that the editing tools changed. A file counts once in each session.'),
  linesAdded: z.int(),
  linesRemoved: z.int(),
});

export const outputSchema = outputCountsSchema.extend({ pullRequests: z.array(z.object({ url: z.string() })) });

export type OutputCounts = z.infer<typeof outputCountsSchema>;
export type Output = z.infer<typeof outputSchema>;

/** Selects one session's output, in the shape that the API gives. */
export const SESSION_OUTPUT: SQL<Output> = sql`jsonb_build_object(
  'commits', ${sessions.commits}, 'filesChanged', ${sessions.filesChanged},
  'linesAdded', ${sessions.linesAdded}, 'linesRemoved', ${sessions.linesRemoved},
  'pullRequests', (
    select coalesce(jsonb_agg(link - 'branchHash'), '[]') from jsonb_array_elements(${sessions.pullRequests}) as link))`;
