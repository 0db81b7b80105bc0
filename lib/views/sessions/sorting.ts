import { desc, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { sessions } from '@/db/schema/sessions';
import { toNanos } from '@/lib/base/money';
import { newestFirst } from '@/lib/query/keyset';
import { decodeCursor } from '@/lib/query/paging';
import type { SessionSummary } from './summary';

export const SORTS = ['start', 'cost', 'duration'] as const;
export type Sort = (typeof SORTS)[number];

interface Sorting {
  after: SQL | undefined;
  order: SQL[];
  sortValueOf(session: SessionSummary): number;
}

const BY_SIZE = {
  cost: { size: sql`${sessions.costNanos}`, sortValueOf: ({ costUsd }: SessionSummary) => toNanos(costUsd) },
  duration: {
    size: sql`(extract(epoch from ${sessions.lastEventAt} - ${sessions.startedAt}) * 1000)`,
    sortValueOf: ({ startedAt, lastEventAt }: SessionSummary) => Date.parse(lastEventAt) - Date.parse(startedAt),
  },
};

/**
 * Every order is descending. New events change a live session's cost and duration, so only paging by start time never
 * skips or repeats a session.
 */
export function sortingOf(sort: Sort, cursor: string | undefined): Sorting {
  if (sort === 'start')
    return {
      ...newestFirst(cursor, sessions.startedAt, sessions.id),
      sortValueOf: ({ startedAt }) => Date.parse(startedAt),
    };
  const { size, sortValueOf } = BY_SIZE[sort];
  const position = decodeCursor(cursor, z.tuple([z.int(), z.string()]));
  return {
    after: position && sql`(${size}, ${sessions.id}) < (${position[0]}::numeric, ${position[1]})`,
    order: [desc(size), desc(sessions.id)],
    sortValueOf,
  };
}
