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
  placeOf(session: SessionSummary): number;
}

const BY_SIZE = {
  cost: { size: sql`${sessions.costNanos}`, placeOf: ({ costUsd }: SessionSummary) => toNanos(costUsd) },
  duration: {
    size: sql`(extract(epoch from ${sessions.lastEventAt} - ${sessions.startedAt}) * 1000)`,
    placeOf: ({ startedAt, lastEventAt }: SessionSummary) => Date.parse(lastEventAt) - Date.parse(startedAt),
  },
};

/** Largest first. New events do not change a start, so only by that does paging never skip or repeat a live session. */
export function sortingOf(sort: Sort, cursor: string | undefined): Sorting {
  if (sort === 'start')
    return {
      ...newestFirst(cursor, sessions.startedAt, sessions.id),
      placeOf: ({ startedAt }) => Date.parse(startedAt),
    };
  const { size, placeOf } = BY_SIZE[sort];
  const place = decodeCursor(cursor, z.tuple([z.int(), z.string()]));
  return {
    after: place && sql`(${size}, ${sessions.id}) < (${place[0]}::numeric, ${place[1]})`,
    order: [desc(size), desc(sessions.id)],
    placeOf,
  };
}
