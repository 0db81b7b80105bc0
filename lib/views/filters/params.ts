// The query parameters that filter and group by a dimension.
import { z } from 'zod';
import { nameParam } from '@/lib/query/params';
import { MAX_NAME_LENGTH } from '@/lib/wire/limits';
import type { Dimension } from '../dimension';
import { DIMENSIONS, type DimensionName, GROUPINGS } from '../dimensions';

export type DimensionFilter = Partial<Record<DimensionName, string>>;

const keyValueParam = z
  .string()
  .max(2 * MAX_NAME_LENGTH + 1)
  .regex(/^[^=\0]+=[^\0]+$/, 'must be written as key=value');

export const dimensionParams = Object.fromEntries(
  DIMENSIONS.map(({ name, hasKeys }) => [name, (hasKeys ? keyValueParam : nameParam).optional()]),
) as Record<DimensionName, z.ZodOptional<z.ZodString>>;

const patterns = DIMENSIONS.map(({ name, hasKeys }) => (hasKeys ? `${name}:[^\\0]{1,${MAX_NAME_LENGTH}}` : name));

export const groupingParam = z
  .string()
  .regex(new RegExp(`^(?:${patterns.join('|')}|hour|day|month)$`), `must be ${GROUPINGS}`);

/** Reads a grouping such as `host` or `label:team`. It returns undefined for a unit of time. */
export function parseGrouping(grouping: string): { dimension: Dimension; key: string } | undefined {
  const [name, ...key] = grouping.split(':');
  const dimension = DIMENSIONS.find((one) => one.name === name);
  return dimension && { dimension, key: key.join(':') };
}
