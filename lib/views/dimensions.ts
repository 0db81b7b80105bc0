// What sessions and their spend can be grouped and filtered by. These need `sessions` and `WITH_ORIGINS`.
import { and, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { hosts, sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { NONE } from '@/lib/base/paths';
import { nameParam } from '@/lib/query/params';
import { MAX_NAME_LENGTH } from '@/lib/wire/limits';

/** Every session has both. They are left joins because Postgres drops those when nothing reads them. */
export const JOIN_HOST_AND_SOURCE = sql`left join ${hosts} on ${hosts.id} = ${sessions.hostId} left join ${sources} on ${sources.id} = ${sessions.sourceId}`;

export const DIMENSIONS = {
  host: sql<string>`${hosts.name}`,
  user: sql<string>`coalesce(${sources.user}, ${NONE})`,
  branch: sql<string>`coalesce(${sessions.branch}, ${NONE})`,
};

export const labelValue = (key: string): SQL<string> => sql`coalesce(${sources.labels} ->> ${key}::text, ${NONE})`;

const label = z
  .string()
  .max(2 * MAX_NAME_LENGTH + 1)
  .regex(/^[^=\0]+=[^\0]+$/, 'must be written as key=value');

export const dimensionParams = {
  project: nameParam.optional(),
  model: nameParam.optional(),
  host: nameParam.optional(),
  user: nameParam.optional(),
  branch: nameParam.optional(),
  label: label.optional(),
};

export type DimensionFilter = Partial<Record<keyof typeof dimensionParams, string>>;

/** Undefined if the filter names none of these. Project and model are left to the caller, whose table has its own. */
export function ofDimensions(filter: DimensionFilter): SQL | undefined {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(filter.label ?? '') ?? [];
  const named = (['host', 'user', 'branch'] as const).filter((name) => filter[name] !== undefined);
  return and(
    ...named.map((name) => sql`${DIMENSIONS[name]} = ${filter[name]}`),
    key === undefined ? undefined : sql`${labelValue(key)} = ${value}`,
  );
}
