import { z } from 'zod';
import { invalidField } from '@/lib/base/errors';

const MAX_PAGE_SIZE = 200;
const EXPORT_PAGE_SIZE = 1000;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export const pageQuery = z.object({
  limit: z
    .string()
    .refine(
      (text) => /^[1-9]\d*$/.test(text) && Number(text) <= MAX_PAGE_SIZE,
      `must be a whole number from 1 to ${MAX_PAGE_SIZE}`,
    )
    .transform(Number)
    .default(50),
  cursor: z.string().optional(),
});

export type PageQuery = z.output<typeof pageQuery>;

export const encodeCursor = (position: unknown[]): string =>
  Buffer.from(JSON.stringify(position)).toString('base64url');

export function decodeCursor<Schema extends z.ZodType>(
  cursor: string | undefined,
  schema: Schema,
): z.output<Schema> | undefined {
  if (cursor === undefined) return undefined;
  try {
    const json = Buffer.from(cursor, 'base64url').toString();
    if (json.includes('\\u0000')) throw new Error('Postgres cannot compare text that has a NUL character.');
    return schema.parse(JSON.parse(json));
  } catch {
    throw invalidField('cursor', 'is not one that this list gave out. Start again from the first page');
  }
}

/** Callers load `limit + 1` rows. The extra row shows that there is another page. */
export function pageOf<Row, Item>(
  rows: Row[],
  limit: number,
  present: (row: Row) => Item,
  positionOf: (row: Row) => unknown[],
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(present),
    nextCursor: last === undefined ? null : encodeCursor(positionOf(last)),
  };
}

/** Reads a whole list a page at a time, so that other queries can run in between. */
export async function* everyPage<Item>(load: (query: PageQuery) => Promise<Page<Item>>): AsyncGenerator<Item[]> {
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page: Page<Item> = await load({ limit: EXPORT_PAGE_SIZE, cursor });
    yield page.items;
    cursor = page.nextCursor;
  }
}
