import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import type { Page, PageQuery } from './paging';

export type Row = Record<string, string | number | boolean | null>;

export const formatQuery = z.object({ format: z.enum(['csv', 'json']).optional() });

export type Format = NonNullable<z.output<typeof formatQuery>['format']>;

const STEP = 1000;
const TYPES = { csv: 'text/csv', json: 'application/json', jsonl: 'application/jsonl' };
const PLAIN_NUMBER = new Intl.NumberFormat('en-US', { useGrouping: false, maximumFractionDigits: 9 });

/** Text that a spreadsheet would run as a formula gets an apostrophe. Quotes keep it one cell where `;` separates. */
const CSV = {
  record_delimiter: 'windows',
  quoted_string: true,
  escape_formulas: true,
  cast: { number: (value: number) => ({ value: PLAIN_NUMBER.format(value), escape_formulas: false }), boolean: String },
} as const;

async function* csvOf(steps: AsyncIterable<Row[]> | Row[][]): AsyncGenerator<string> {
  // Without the mark, Excel does not read UTF-8.
  yield '\ufeff';
  let header = true;
  for await (const rows of steps) {
    if (rows.length === 0) continue;
    yield stringify(rows, { ...CSV, header });
    header = false;
  }
}

async function* jsonOf(steps: AsyncIterable<Row[]> | Row[][]): AsyncGenerator<string> {
  let before = '[\n';
  for await (const rows of steps) {
    if (rows.length === 0) continue;
    yield before + rows.map((row) => JSON.stringify(row)).join(',\n');
    before = ',\n';
  }
  yield before === ',\n' ? '\n]\n' : '[]\n';
}

/** `name` must be our own text. The next piece is made only when the reader has taken the last. */
export function attachment(name: string, extension: keyof typeof TYPES, pieces: AsyncGenerator<string>): Response {
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
  const headers = {
    'content-type': `${TYPES[extension]}; charset=utf-8`,
    'content-disposition': `attachment; filename="runvigil-${name}.${extension}"`,
    'cache-control': 'no-store',
  };
  return new Response(body, { headers });
}

export const download = (name: string, format: Format, steps: AsyncIterable<Row[]> | Row[][]): Response =>
  attachment(name, format, format === 'csv' ? csvOf(steps) : jsonOf(steps));

/** A whole list, in short queries that let other work through. */
export async function* everyPage<Item, Result>(
  load: (query: PageQuery) => Promise<Page<Item>>,
  present: (item: Item) => Result,
): AsyncGenerator<Result[]> {
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page: Page<Item> = await load({ limit: STEP, cursor });
    yield page.items.map((item) => present(item));
    cursor = page.nextCursor;
  }
}
