import { z } from 'zod';
import { route } from '@/lib/http/route';
import { jobParams, jobSettingsSchema } from '@/lib/jobs/settings';
import { deleteJob, jobKeyOf, saveJob, setPaused } from '@/lib/jobs/store/jobs';
import { serverTimeOf } from '@/lib/pipeline/loops/context';
import { timeZoneParam } from '@/lib/query/params';
import { jobDetailSchema, loadJob } from '@/lib/views/jobs/list';

export const GET = route(
  {
    right: 'read',
    summary: 'A job, with the schedule that its history suggests',
    params: jobParams,
    query: z.object({ timeZone: timeZoneParam.unwrap().optional() }),
    response: jobDetailSchema,
  },
  async ({ runtime: { db, now }, params, query }) =>
    loadJob(db, await jobKeyOf(db, params.id, params.name), now(), query.timeZone),
);

export const PUT = route(
  {
    right: 'manage',
    summary: 'Set a job’s schedule and what it should produce',
    params: jobParams,
    body: jobSettingsSchema,
    response: jobDetailSchema,
    audit: 'job.change',
    auditDetails: ({ params, body }) => ({ job: params.name, ...body }),
  },
  async ({ runtime, params, body }) => {
    const { db, bus, now } = runtime;
    const key = await jobKeyOf(db, params.id, params.name);
    await saveJob(db, key, body, serverTimeOf(runtime));
    await bus.publishOther();
    return loadJob(db, key, now());
  },
);

export const PATCH = route(
  {
    right: 'manage',
    summary: 'Pause or resume a job',
    params: jobParams,
    body: z.strictObject({ paused: z.boolean() }),
    response: jobDetailSchema,
    audit: 'job.change',
    auditDetails: ({ params, body }) => ({ job: params.name, ...body }),
  },
  async ({ runtime, params, body }) => {
    const { db, bus, now } = runtime;
    const key = await jobKeyOf(db, params.id, params.name);
    await setPaused(db, key, body.paused, serverTimeOf(runtime));
    await bus.publishOther();
    return loadJob(db, key, now());
  },
);

export const DELETE = route(
  {
    right: 'manage',
    summary: 'Delete a job and its executions, and keep their sessions',
    params: jobParams,
    status: 204,
    audit: 'job.remove',
    auditDetails: ({ params }) => ({ job: params.name }),
  },
  async ({ runtime: { db, bus }, params }) => {
    await deleteJob(db, await jobKeyOf(db, params.id, params.name));
    await bus.publishOther();
  },
);
