import { randomUUID } from 'node:crypto';
import { and, eq, isNotNull, not } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { commands } from '@/db/schema/commands';
import { sources } from '@/db/schema/hosts';
import { AppError, notFound } from '@/lib/base/errors';

/** Returns the ids of the execution's sources that are running and take commands. */
export async function stoppableSources(db: Db, executionId: string): Promise<string[]> {
  const found = await db
    .selectDistinctOn([sources.controlHash], { id: sources.id })
    .from(sources)
    .where(and(eq(sources.executionId, executionId), not(sources.ended), isNotNull(sources.controlHash)))
    // A script's transcripts share its secret, and have no process id.
    .orderBy(sources.controlHash, sources.pid);
  return found.map(({ id }) => id);
}

/** Stops every command of an execution, whether or not it has a session open. Returns the sources that were told. */
export async function stopExecution(db: Db, executionId: string, sentBy: string, now: number): Promise<string[]> {
  if ((await db.$count(sources, eq(sources.executionId, executionId))) === 0) throw notFound('execution');
  const sourceIds = await stoppableSources(db, executionId);
  if (sourceIds.length === 0)
    throw new AppError(
      'not_controllable',
      'This execution has ended, or was not started with `runvigil run --allow-control`.',
    );
  await db
    .insert(commands)
    .values(sourceIds.map((sourceId) => ({ id: randomUUID(), sourceId, type: 'stop', sentBy, createdAt: now })));
  return sourceIds;
}
