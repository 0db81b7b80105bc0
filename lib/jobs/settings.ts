import { z } from 'zod';
import { jobs } from '@/db/schema/jobs';
import { DAY, SECOND } from '@/lib/base/time';
import { nameParam, timeZoneParam } from '@/lib/query/params';
import { cronTimes } from './schedule';

const YEAR_SECONDS = (366 * DAY) / SECOND;

export const EXPECTATIONS = jobs.expect.enumValues;

export type Expectation = (typeof EXPECTATIONS)[number];

function faultOf(cron: string): string | undefined {
  try {
    return cronTimes(cron, 'UTC', 0, 2).length < 2 ? 'names a day that never comes' : undefined;
  } catch (error) {
    const detail = (error as Error).message.replace(/^\w+: /, '');
    return `must be five fields, such as "30 3 * * 1-5" (${detail})`;
  }
}

export const cronSchema = z
  .string()
  .trim()
  .max(200)
  .superRefine((cron, context) => {
    const message = faultOf(cron);
    if (message) context.addIssue({ code: 'custom', message });
  });

export const jobSettingsSchema = z
  .strictObject({
    cron: cronSchema.nullable().default(null),
    everySeconds: z.int().min(1).max(YEAR_SECONDS).nullable().default(null),
    timeZone: timeZoneParam,
    graceSeconds: z.int().min(0).max(YEAR_SECONDS).default(900).describe('How late a start may be.'),
    expect: z.enum(EXPECTATIONS).nullable().default(null).describe('What each execution should produce.'),
    paused: z.boolean().optional().describe('A paused job raises no alert of its own. If left out, it is unchanged.'),
  })
  .refine(({ cron, everySeconds }) => cron === null || everySeconds === null, {
    path: ['everySeconds'],
    error: 'cannot be given together with cron',
  });

export type JobSettings = z.output<typeof jobSettingsSchema>;

/** The project is called `id` because its routes share that part of the path. */
export const jobParams = z.object({ id: nameParam.describe('The project.'), name: nameParam });
