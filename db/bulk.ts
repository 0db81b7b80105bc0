// Many rows travel as one JSON parameter, which is about twice as fast as VALUES and has no limit on parameters.
import { getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import type { Db } from './database';

type Row<Table extends PgTable> = Table['$inferSelect'];
type Field<Table extends PgTable> = keyof Row<Table> & string;
type Some<Table extends PgTable> = Partial<Row<Table>>;

/** Decides a column's value from the stored one and the incoming one. */
export type Merge = (stored: PgColumn, incoming: SQL) => SQL;

export const replace: Merge = (_stored, incoming) => incoming;
export const greatest: Merge = (stored, incoming) => sql`greatest(${stored}, ${incoming})`;
export const least: Merge = (stored, incoming) => sql`least(${stored}, ${incoming})`;
export const keepKnown: Merge = (stored, incoming) => sql`coalesce(${stored}, ${incoming})`;
export const preferIncoming: Merge = (stored, incoming) => sql`coalesce(${incoming}, ${stored})`;
export const either: Merge = (stored, incoming) => sql`${stored} or ${incoming}`;
export const add: Merge = (stored, incoming) => sql`${stored} + ${incoming}`;

export function mergeEach<Name extends string>(fields: readonly Name[], merge: Merge): Record<Name, Merge> {
  return Object.fromEntries(fields.map((field) => [field, merge])) as Record<Name, Merge>;
}

export const isAnyOf = (column: PgColumn, values: string[]): SQL => sql`${column} = any(${sql.param(values)}::text[])`;

/** With its table's name, which drizzle leaves out of a selection when it sees no join of its own making. */
export const qualified = (column: PgColumn): SQL => sql`${column}`;

const commas = (parts: SQL[]): SQL => sql.join(parts, sql`, `);
const nameOf = (column: PgColumn): SQL => sql`${sql.identifier(column.name)}`;

function columnOf(table: PgTable, field: string): PgColumn {
  const column = getTableColumns(table)[field];
  if (!column) throw new Error(`No column for the field "${field}"`);
  return column;
}

/** The rows as a relation named `incoming`, with the columns that the first row has. */
function incomingRows<Table extends PgTable>(table: Table, rows: Some<Table>[]): { relation: SQL; names: SQL } {
  const columns = Object.keys(rows[0] ?? {}).map((field) => ({ field, column: columnOf(table, field) }));
  const records = rows.map((row: Record<string, unknown>) => {
    const record: Record<string, unknown> = {};
    for (const { field, column } of columns) {
      const value = row[field] ?? null;
      record[column.name] = value === null || column.dataType === 'json' ? value : column.mapToDriverValue(value);
    }
    return record;
  });
  const types = commas(columns.map(({ column }) => sql`${nameOf(column)} ${sql.raw(column.getSQLType())}`));
  return {
    relation: sql`jsonb_to_recordset(${JSON.stringify(records)}::jsonb) as incoming(${types})`,
    names: commas(columns.map(({ column }) => nameOf(column))),
  };
}

export interface Conflict<Table extends PgTable> {
  on: Field<Table>[];
  /** With none, the stored row stays as it is. */
  merge?: Partial<Record<Field<Table>, Merge>>;
}

export async function insertRows<Table extends PgTable>(
  db: Db,
  table: Table,
  rows: Some<Table>[],
  conflict?: Conflict<Table>,
): Promise<void> {
  if (rows.length === 0) return;
  const { relation, names } = incomingRows(table, rows);
  const insert = sql`insert into ${table} (${names}) select ${names} from ${relation}`;
  await db.execute(conflict ? sql`${insert} ${onConflict(table, conflict)}` : insert);
}

function onConflict<Table extends PgTable>(table: Table, { on, merge }: Conflict<Table>): SQL {
  const target = commas(on.map((field) => nameOf(columnOf(table, field))));
  if (!merge) return sql`on conflict (${target}) do nothing`;
  const assignments = Object.entries(merge as Record<string, Merge>).map(([field, decide]) => {
    const column = columnOf(table, field);
    return sql`${nameOf(column)} = ${decide(column, sql`excluded.${nameOf(column)}`)}`;
  });
  return sql`on conflict (${target}) do update set ${commas(assignments)}`;
}

function matching(table: PgTable, fields: string[]): SQL[] {
  return fields.map((field) => columnOf(table, field)).map((column) => sql`${column} = incoming.${nameOf(column)}`);
}

export async function updateRows<Table extends PgTable>(
  db: Db,
  table: Table,
  rows: Some<Table>[],
  key: Field<Table>[],
): Promise<void> {
  if (rows.length === 0) return;
  const assignments = Object.keys(rows[0] ?? {})
    .filter((field) => !key.includes(field))
    .map((field) => nameOf(columnOf(table, field)))
    .map((name) => sql`${name} = incoming.${name}`);
  const { relation } = incomingRows(table, rows);
  await db.execute(
    sql`update ${table} set ${commas(assignments)} from ${relation} where ${sql.join(matching(table, key), sql` and `)}`,
  );
}

/** A condition that holds for the rows with one of these keys. `keys` must not be empty. */
export function hasKeyIn<Table extends PgTable>(table: Table, keys: Some<Table>[]): SQL {
  const { relation, names } = incomingRows(table, keys);
  const columns = Object.keys(keys[0] ?? {}).map((field) => sql`${columnOf(table, field)}`);
  return sql`(${commas(columns)}) in (select ${names} from ${relation})`;
}
