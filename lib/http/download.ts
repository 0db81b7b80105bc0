import { ReadableStream, TextEncoderStream } from 'node:stream/web';
import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import type { Cell, Columns } from '@/lib/views/columns';

type Row = Record<string, Cell>;
type Batches<Item> = AsyncIterable<Item[]> | Item[][];

export const formatQuery = z.object({ format: z.enum(['csv', 'json']).optional() });

export type Format = NonNullable<z.output<typeof formatQuery>['format']>;

const TYPES = { csv: 'text/csv', json: 'application/json', jsonl: 'application/jsonl' };
const PLAIN_NUMBER = new Intl.NumberFormat('en-US', { useGrouping: false, maximumFractionDigits: 9 });

/**
 * Text that a spreadsheet would run as a formula gets an apostrophe. Strings are quoted because some locales split
 * cells at `;`.
 */
const CSV = {
  record_delimiter: 'windows',
  quoted_string: true,
  escape_formulas: true,
  cast: { number: (value: number) => ({ value: PLAIN_NUMBER.format(value), escape_formulas: false }), boolean: String },
} as const;

async function* rowsOf<Item>(columns: Columns<Item>, batches: Batches<Item>): AsyncGenerator<Row[]> {
  const cells = Object.entries(columns);
  for await (const items of batches) {
    if (items.length > 0)
      yield items.map((item) => Object.fromEntries(cells.map(([name, cell]) => [name, cell(item)])));
  }
}

async function* csvOf(headings: string[], batches: Batches<Row>): AsyncGenerator<string> {
  // Excel reads a file as UTF-8 only if it starts with a byte order mark.
  yield `\ufeff${stringify([headings], CSV)}`;
  for await (const rows of batches) yield stringify(rows.map(Object.values), CSV);
}

async function* jsonOf(batches: Batches<Row>): AsyncGenerator<string> {
  let before = '[\n';
  for await (const rows of batches) {
    yield before + rows.map((row) => JSON.stringify(row)).join(',\n');
    before = ',\n';
  }
  yield before === ',\n' ? '\n]\n' : '[]\n';
}

/** Streams a file at the speed of its reader. `name` goes into a header unescaped, so it must not come from a user. */
export function attachment(name: string, extension: keyof typeof TYPES, chunks: AsyncGenerator<string>): Response {
  const body = ReadableStream.from(chunks).pipeThrough(new TextEncoderStream());
  const headers = {
    'content-type': `${TYPES[extension]}; charset=utf-8`,
    'content-disposition': `attachment; filename="runvigil-${name}.${extension}"`,
    'cache-control': 'no-store',
  };
  return new Response(body as BodyInit, { headers });
}

export function download<Item>(name: string, format: Format, columns: Columns<Item>, batches: Batches<Item>): Response {
  const rows = rowsOf(columns, batches);
  return attachment(name, format, format === 'csv' ? csvOf(Object.keys(columns), rows) : jsonOf(rows));
}
