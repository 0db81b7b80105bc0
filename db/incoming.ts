// Sends rows to Postgres as one array parameter for each column. Postgres reads that faster than VALUES or JSON, and it
// puts no limit on the number of rows.
import { getTableColumns, type Query, SQL, StringChunk, sql } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';

export function columnOf(table: PgTable, field: string): PgColumn {
  const column = getTableColumns(table)[field];
  if (!column) throw new Error(`No column for the field "${field}"`);
  return column;
}

const ESCAPED = /["\\]/g;

function quoted(value: unknown): string {
  const text = value as string;
  // Most values are ids with nothing to escape, and checking is faster than replacing.
  return `"${text.includes('"') || text.includes('\\') ? text.replace(ESCAPED, '\\$&') : text}"`;
}

const literalOf = (values: unknown[], write: (value: unknown) => unknown): string =>
  `{${values.map((value) => (value == null ? 'NULL' : write(value))).join()}}`;

interface ColumnArray {
  name: string;
  /** This SQL goes before and after the parameter, and turns it into an array. */
  around: [string, string];
  parameter: string;
  /** This SQL converts an element of the array to the column's type. */
  value: string;
}

function toColumnArray(column: PgColumn, values: unknown[]): ColumnArray {
  const [type, name] = [column.getSQLType(), `"${column.name}"`];
  // These values are sent one to a line, because they hold no line breaks, and JSON is full of quotes that an array
  // literal would have to escape.
  const asLines = (write: (value: unknown) => string, value: string): ColumnArray => ({
    name,
    around: ['string_to_array(', `::text, E'\\n', '')`],
    parameter: values.map((one) => (one == null ? '' : write(one))).join('\n'),
    value,
  });
  if (column.dataType === 'json') return asLines(JSON.stringify, `${name}::${type}`);
  if (type === 'bytea') return asLines((one) => (one as Buffer).toString('base64'), `decode(${name}, 'base64')`);
  if (type === 'text[]') return asLines(JSON.stringify, `array(select json_array_elements_text(${name}::json))`);
  if (column.dataType === 'array') return asLines((one) => literalOf(one as unknown[], String), `${name}::${type}`);
  if (type.startsWith('timestamp')) {
    const parameter = literalOf(values, (at) => Math.trunc(at as number));
    return { name, around: ['', '::text::float8[]'], parameter, value: `to_timestamp(${name} / 1000)` };
  }
  return {
    name,
    around: ['', `::text::${type}[]`],
    parameter: literalOf(values, type === 'text' ? quoted : (value) => value),
    value: name,
  };
}

/** The text of a query, with a gap between each two pieces for one of the parameters. */
export interface Selection {
  pieces: string[];
  parameters: string[];
}

/** Selects these rows, with the columns that the first row has. */
export function selectionOf(table: PgTable, rows: Record<string, unknown>[]): Selection {
  const columns = Object.keys(rows[0] ?? {}).map((field) =>
    toColumnArray(
      columnOf(table, field),
      rows.map((row) => row[field]),
    ),
  );
  const start = `select ${columns.map(({ value, name }) => `${value} as ${name}`).join()} from unnest(`;
  const end = `) as carried(${columns.map(({ name }) => name).join()})`;
  const pieces = columns.map(
    ({ around }, index) => (index > 0 ? `${columns[index - 1]?.around[1]},` : start) + around[0],
  );
  return {
    pieces: [...pieces, columns.at(-1)?.around[1] + end],
    parameters: columns.map(({ parameter }) => parameter),
  };
}

/** Returns a query that selects these rows, for use inside another. */
export function incomingRows(table: PgTable, rows: Record<string, unknown>[]): SQL {
  const { pieces, parameters } = selectionOf(table, rows);
  return new SQL(
    pieces.flatMap((piece, index) => [
      new StringChunk(piece),
      ...parameters.slice(index, index + 1).map((one) => sql.param(one)),
    ]),
  );
}

/** A whole statement around a selection. It writes its own text, because drizzle is slow with many parameters. */
export class BulkStatement extends SQL {
  private readonly query: Query;

  constructor(before: string, { pieces, parameters }: Selection, after: string) {
    const text = `${before} ${pieces.reduce((all, piece, index) => `${all}$${index}${piece}`)} ${after}`;
    super([new StringChunk(text)]);
    this.query = { sql: text, params: parameters };
  }

  override toQuery(): Query {
    return this.query;
  }
}
