import { z } from 'zod';

type PageSchema<Item extends z.ZodType> = z.ZodObject<{
  items: z.ZodArray<Item>;
  nextCursor: z.ZodNullable<z.ZodString>;
}>;

/** The response schema of a list that is read a page at a time. */
export const pageSchema = <Item extends z.ZodType>(item: Item): PageSchema<Item> =>
  z.object({
    items: z.array(item),
    nextCursor: z.string().nullable().describe('Pass it as `cursor` to get the next page. Null on the last page.'),
  });
