// A scope is the time range and the filters of a cost query.

import { and, gte, lt, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { z } from 'zod';
import { hosts, sources } from '@/db/schema/hosts';
import { spend } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { toIso } from '@/lib/base/time';
import { startOfDate } from '@/lib/costs/days';
import { ISO_TIME, isOrderedRange, timeParam, timeZoneParam } from '@/lib/query/params';
import { type DimensionFilter, dimensionParams } from '../filters/params';
import { type SpendTable, sessionMatches, spendMatches } from '../filters/sql';

export interface CostScope extends DimensionFilter {
  from?: number;
  to?: number;
  timeZone: string;
}

const dateOrTime = z.union([z.iso.date().refine((date) => date >= '0001', ISO_TIME), timeParam], ISO_TIME).optional();

/** A date with no time is the start of that day in `timeZone`. */
export const scopeSchema = z
  .object({ ...dimensionParams, from: dateOrTime, to: dateOrTime, timeZone: timeZoneParam })
  .transform(({ from, to, ...scope }): CostScope => {
    const instantOf = (end: typeof from): number | undefined =>
      typeof end === 'string' ? startOfDate(end, scope.timeZone) : end;
    return { ...scope, from: instantOf(from), to: instantOf(to) };
  })
  .refine(isOrderedRange, 'from must not be after to');

/** A row of spend has its own source and host, which differ from its session's if that was resumed elsewhere. */
export const SPEND_WITH_SESSIONS = sql`${spend} left join ${sessions} on ${sessions.id} = ${spend.sessionId}
  left join ${sources} on ${sources.id} = ${spend.sourceId} left join ${hosts} on ${hosts.id} = ${sources.hostId}`;

/** A quarter hour belongs to the range in which it begins, so adjacent ranges never count one twice. */
export function inScope(table: SpendTable, scope: CostScope): SQL {
  const { from, to } = scope;
  const all = and(
    from === undefined ? undefined : gte(table.quarter, from),
    to === undefined ? undefined : lt(table.quarter, to),
    spendMatches(table, scope),
  );
  return all ?? sql`true`;
}

export function overlaps(start: SQL | PgColumn, end: SQL | PgColumn, { from, to }: CostScope): SQL | undefined {
  return and(
    from === undefined ? undefined : sql`${end} >= ${toIso(from)}`,
    to === undefined ? undefined : sql`${start} < ${toIso(to)}`,
  );
}

/** Selects the sessions that were active in the scope. The query must read `sessions` with `JOIN_HOST_AND_SOURCE`. */
export const isActiveIn = (scope: CostScope): SQL | undefined =>
  and(sessionMatches(scope), overlaps(sessions.startedAt, sessions.lastEventAt, scope));
