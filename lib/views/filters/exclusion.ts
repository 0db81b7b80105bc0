// Leaves some groups out of a cost query. What remains is the part that a chart calls "Others".
import { notInArray, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import { spend } from '@/db/schema/ledger';
import { groupingParam, parseGrouping } from './params';
import { groupKeyOf } from './sql';

const keysSchema = z.array(z.string().regex(/^[^\0]*$/)).max(50);

function parseKeys(text: string): string[] | undefined {
  try {
    return keysSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export const exclusionSchema = z.object({
  exceptBy: groupingParam
    .refine(parseGrouping, 'must not be a unit of time')
    .optional()
    .describe('The grouping that `except` refers to. The default is `project`.'),
  except: z
    .string()
    .refine(parseKeys, 'must be a JSON list of up to 50 names')
    .optional()
    .describe('The keys of the groups whose spend is left out, as a JSON list.'),
});

export type Exclusion = z.output<typeof exclusionSchema>;

/** The query must read `spend`, and join each row's session, host and source. */
export function isNotExcluded({ exceptBy = 'project', except }: Exclusion): SQL | undefined {
  const [grouping, keys] = [parseGrouping(exceptBy), except && parseKeys(except)];
  return grouping && keys ? notInArray(groupKeyOf(spend, grouping.dimension, grouping.key), keys) : undefined;
}
