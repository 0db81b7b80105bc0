import type { Sql } from 'postgres';
import { DAY } from '@/lib/base/time';
import { copySessions } from './support/copy-sessions';
import { formatNumber, percentile, repeated, report, timeOf, until } from './support/figures';
import type { Harness } from './support/harness';
import { writeSessions } from './support/traffic';

const JOBS = 500;
const PROJECTS = 25;
const INGESTED = 2000;
const COPIES = 49;
const ROUNDS = 40;

const ROUTES = {
  'the Jobs page': '/jobs',
  'the largest page of jobs that the API gives': '/jobs?limit=200',
  'one job': '/projects/project-0/jobs/job-0',
  'its executions': '/projects/project-0/jobs/job-0/executions',
};

/** Gives each session a source of its own, and makes that an execution of one of the jobs. */
async function makeExecutions(sql: Sql): Promise<void> {
  await sql`create table numbered as select *, row_number() over (order by id) % ${JOBS}::int as job from sessions`;
  await sql`insert into sources
      (id, host_id, kind, history, takes_input, labels, heard_at, current_at, ended, last_position, execution_id, job, exit_code)
    select 'of ' || id, host_id, 'child', false, false, '{}', last_event_at, last_event_at, true, 0, id, 'job-' || job, 0
    from numbered`;
  await sql`update sessions set source_id = 'of ' || id`;
  await sql`update runs set source_id = 'of ' || session_id`;
  await sql`insert into executions (id, project, reported_project, job, started_at)
    select id, 'project-' || job % ${PROJECTS}::int, project, 'job-' || job, started_at from numbered`;
  await sql`drop table numbered`;
  await sql`vacuum analyze`;
  await sql`insert into jobs (project, name, every_seconds, expected_from, review_at)
    select distinct project, job, 86400, now(), now() from executions`;
}

/** Measures the Jobs page and a job's page with 500 jobs and 100,000 executions of one session each. */
export async function jobs(harness: Harness): Promise<void> {
  const database = await harness.postgres();
  const { sql } = database;
  const server = await harness.server(database);
  const folder = harness.folder();
  writeSessions(folder, 'jobs', INGESTED, 89 * DAY);
  await harness.runvigil(['import', folder], server.agentVariables).succeeds();
  await copySessions(sql, 1, COPIES);
  await makeExecutions(sql);
  await until('every job is reviewed', async () => (await sql`select from jobs where review_at <= now()`).length === 0);

  const [size] =
    await sql`select (select count(*)::int from jobs) as jobs, count(*)::int as executions from executions`;
  report('size', `${formatNumber(size?.jobs)} jobs, ${formatNumber(size?.executions)} executions`);
  const headers = await server.signIn();
  for (const [what, route] of Object.entries(ROUTES)) {
    const times = await repeated(ROUNDS + 2, () => timeOf(() => server.fetch(route, headers)));
    report(what, percentile(times.slice(2), 0.95), 'ms at p95');
  }
}
