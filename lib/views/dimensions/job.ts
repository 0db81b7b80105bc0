import { sql } from 'drizzle-orm';
import { sources } from '@/db/schema/hosts';
import { jobs } from '@/db/schema/jobs';
import { spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { defineDimension } from '../dimension';

export const job = defineDimension({
  name: 'job',
  label: 'Job',
  plural: 'jobs',
  value: sources.job,
  // A job's session may be resumed by hand or by another job, and each run's spend stays with its own job.
  spendValue: sql`case when ${sessions.hasEarlierRuns} and ${spend.run} > 0 then (
      select of_run.job from ${runs} as run join ${sources} as of_run on of_run.id = run.source_id
      where run.session_id = ${spend.sessionId} and run.number = ${spend.run}
    ) else ${sources.job} end`,
  choices: sql`select name from ${jobs}`,
});
