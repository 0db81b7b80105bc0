import { z } from 'zod';
import { instant, name } from './fields';

/** One `runvigil run`, or one attempt of a CI job. Every source that belongs to it reports it. */
export const executionSchema = z.object({
  id: name,
  /** Without a job, the id only ties together the sources of one command. */
  job: name.optional(),
  project: name.optional(),
  startedAt: instant,
  /** These say how this source's command ended, once it has. */
  exitCode: z.int32().optional(),
  signal: name.optional(),
  /** This is `stop`, `budget` or a run limit. It is not an enum, so that a newer agent's batch is not refused. */
  stoppedBy: name.optional(),
});

export type ExecutionReport = z.infer<typeof executionSchema>;
