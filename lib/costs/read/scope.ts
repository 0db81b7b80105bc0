// Which spend a question is about.
import { and, eq, gte, lt, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { hosts, sources } from '@/db/schema/hosts';
import { spend, type spendRollups } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { HttpError, parseOrRefuse } from '@/lib/http/errors';
import { isOrderedRange, timeParam, timeZoneParam } from '@/lib/http/params';
import { type DimensionFilter, dimensionParams, ofDimensions } from '@/lib/sessions/read/dimensions';
import { startOfDate } from '../days';

export interface CostScope extends DimensionFilter {
  from?: number;
  to?: number;
  timeZone: string;
}

const givenRange = z.object({ from: z.string().optional(), to: z.string().optional() });
const fields = z.object({
  ...dimensionParams,
  from: timeParam.optional(),
  to: timeParam.optional(),
  timeZone: timeZoneParam,
});

/** A date with no time is the start of that day in `timeZone`. */
export const scopeSchema = z.unknown().transform((query): CostScope => {
  const scope = parseOrRefuse(fields, query);
  const given = givenRange.parse(query);
  for (const end of ['from', 'to'] as const) {
    if (given[end]?.length === 'YYYY-MM-DD'.length) scope[end] = startOfDate(given[end], scope.timeZone);
  }
  if (!isOrderedRange(scope)) throw new HttpError(400, 'invalid_request', 'from must not be after to');
  return scope;
});

export const SPEND_WITH_SESSIONS = sql`${spend}
  join ${sessions} on ${sessions.id} = ${spend.sessionId}
  join ${hosts} on ${hosts.id} = ${sessions.hostId}
  join ${sources} on ${sources.id} = ${sessions.sourceId}`;

/** A quarter hour belongs to the range in which it begins, so adjacent ranges never count one twice. */
export function inScope(table: typeof spend | typeof spendRollups, scope: CostScope): SQL {
  const { from, to, project, model } = scope;
  const all = and(
    from === undefined ? undefined : gte(table.quarter, from),
    to === undefined ? undefined : lt(table.quarter, to),
    project === undefined ? undefined : eq(table.project, project),
    model === undefined ? undefined : eq(table.model, model),
    ofDimensions(scope),
  );
  return all ?? sql`true`;
}
