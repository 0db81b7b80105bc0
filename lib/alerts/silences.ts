import { randomUUID } from 'node:crypto';
import { and, eq, gt } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { silences } from '@/db/schema/alerts';
import { DAY, SECOND, toIso } from '@/lib/base/time';
import type { ProjectNames } from '@/lib/projects/names';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { name } from '@/lib/wire/fields';
import type { Matcher } from './lifecycle/rating';
import { KINDS } from './rules';

export const silenceSchema = z.object({
  id: z.string(),
  project: z.string().nullable().describe('Null matches any project.'),
  host: z.string().nullable().describe('Null matches any host.'),
  job: z.string().nullable().describe('Null matches any job, and whatever is not a job.'),
  kind: z.string().nullable().describe('Null matches any kind of alert.'),
  comment: z.string().nullable(),
  createdAt: z.iso.datetime(),
  until: z.iso.datetime(),
});

export type Silence = z.infer<typeof silenceSchema>;

export const silenceRequestSchema = z
  .strictObject({
    project: name.nullish(),
    host: name.nullish(),
    job: name.nullish(),
    kind: z.enum(KINDS).nullish(),
    comment: z.string().max(500).nullish(),
    seconds: z
      .int()
      .min(1)
      .max((90 * DAY) / SECOND),
  })
  .refine(
    ({ project, host, job, kind }) => project ?? host ?? job ?? kind,
    'A silence must name a project, a host, a job or a kind.',
  );

function present({ createdAt, until, ...silence }: typeof silences.$inferSelect): Silence {
  return { ...silence, createdAt: toIso(createdAt), until: toIso(until) };
}

export async function createSilence(
  db: Db,
  given: z.output<typeof silenceRequestSchema>,
  now: number,
): Promise<Silence> {
  const { project = null, host = null, job = null, kind = null, comment, seconds } = given;
  const row = {
    id: randomUUID(),
    project,
    host,
    job,
    kind,
    comment: comment || null,
    createdAt: now,
    until: now + seconds * SECOND,
  };
  await db.insert(silences).values(row);
  return present(row);
}

/** Lists the silences that have not expired. */
export async function listSilences(db: Db, { limit, cursor }: PageQuery, now: number): Promise<Page<Silence>> {
  const { after, order } = newestFirst(cursor, silences.createdAt, silences.id);
  const rows = await db
    .select()
    .from(silences)
    .where(and(gt(silences.until, now), after))
    .orderBy(...order)
    .limit(limit + 1);
  return pageOf(rows, limit, present, (row) => [row.createdAt, row.id]);
}

/** Returns false if there is no such silence. */
export async function endSilence(db: Db, id: string): Promise<boolean> {
  return (await db.delete(silences).where(eq(silences.id, id)).returning()).length > 0;
}

/** A silence stores the project name that it was created with, so a renamed project is looked up here. */
export async function activeSilences(db: Db, { current }: ProjectNames, now: number): Promise<Matcher[]> {
  const rows = await db.select().from(silences).where(gt(silences.until, now));
  return rows.map((silence) => ({ ...silence, project: silence.project && current(silence.project) }));
}
