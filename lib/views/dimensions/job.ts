import { sql } from 'drizzle-orm';
import { sources } from '@/db/schema/hosts';
import { jobs } from '@/db/schema/jobs';
import { defineDimension } from '../dimension';

export const job = defineDimension({
  name: 'job',
  label: 'Job',
  plural: 'jobs',
  value: sources.job,
  isInSourceRollups: true,
  choices: sql`select name from ${jobs}`,
});
