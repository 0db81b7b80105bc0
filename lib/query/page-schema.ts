import { z } from 'zod';
import type { Page } from './paging';

/** The response schema of a list that is read a page at a time. */
export const pageSchema = <Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> =>
  z.object({
    items: z.array(item),
    nextCursor: z.string().nullable().describe('Pass it as `cursor` to get the next page. Null on the last page.'),
  });
