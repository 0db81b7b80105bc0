// Inserts, upserts and updates many rows in one statement.
import { getTableName, type Placeholder, type SQL, sql } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import type { Db } from './database';
import { BulkStatement, columnOf, incomingRows, selectionOf } from './incoming';

type Row<Table extends PgTable> = Table['$inferSelect'];
type Field<Table extends PgTable> = keyof Row<Table> & string;
type PartialRow<Table extends PgTable> = Partial<Row<Table>>;

/**
 * Builds the SQL for a column's new value from the stored and incoming ones. It is a plain string, which drizzle
 * handles faster than its own expressions.
 */
export type Merge = (stored: string, incoming: string) => string;

export const replace: Merge = (_stored, incoming) => incoming;
export const greatest: Merge = (stored, incoming) => `greatest(${stored}, ${incoming})`;
export const least: Merge = (stored, incoming) => `least(${stored}, ${incoming})`;
export const preferStored: Merge = (stored, incoming) => `coalesce(${stored}, ${incoming})`;
export const preferIncoming: Merge = (stored, incoming) => `coalesce(${incoming}, ${stored})`;
export const either: Merge = (stored, incoming) => `${stored} or ${incoming}`;
export const add: Merge = (stored, incoming) => `${stored} + ${incoming}`;

export function mergeEach<Name extends string>(fields: readonly Name[], merge: Merge): Record<Name, Merge> {
  return Object.fromEntries(fields.map((field) => [field, merge])) as Record<Name, Merge>;
}

export const isAnyOf = (column: PgColumn, values: string[] | Placeholder): SQL =>
  sql`${column} = any(${sql.param(values)}::text[])`;

/** Writes a column with its table's name, which drizzle omits from a selection unless it built a join itself. */
export const qualified = (column: PgColumn): SQL => sql`${column}`;

export interface Conflict<Table extends PgTable> {
  on: Field<Table>[];
  /** Without `merge`, the stored row is left as it is. */
  merge?: Partial<Record<Field<Table>, Merge>>;
}

const namesOf = (table: PgTable, fields: string[]): string[] =>
  fields.map((field) => `"${columnOf(table, field).name}"`);

function assignments(table: PgTable, merges: [string, Merge | undefined][], source: string): string {
  const assign = ([field, merge = replace]: (typeof merges)[number]): string => {
    const [name] = namesOf(table, [field]);
    return `${name} = ${merge(`"${getTableName(table)}".${name}`, `${source}.${name}`)}`;
  };
  return merges.map(assign).join();
}

function onConflict<Table extends PgTable>(table: Table, { on, merge }: Conflict<Table>): string {
  const action = merge ? `update set ${assignments(table, Object.entries(merge), 'excluded')}` : 'nothing';
  return `on conflict (${namesOf(table, on).join()}) do ${action}`;
}

export async function insertRows<Table extends PgTable>(
  db: Db,
  table: Table,
  rows: PartialRow<Table>[],
  conflict?: Conflict<Table>,
): Promise<void> {
  if (!rows[0]) return;
  const start = `insert into "${getTableName(table)}" (${namesOf(table, Object.keys(rows[0])).join()})`;
  await db.execute(new BulkStatement(start, selectionOf(table, rows), conflict ? onConflict(table, conflict) : ''));
}

/** A field with no `merge` is replaced. */
export async function updateRows<Table extends PgTable>(
  db: Db,
  table: Table,
  rows: PartialRow<Table>[],
  key: Field<Table>[],
  merge: Conflict<Table>['merge'] = {},
): Promise<void> {
  if (!rows[0]) return;
  const fields = (Object.keys(rows[0]) as Field<Table>[]).filter((field) => !key.includes(field));
  const target = `"${getTableName(table)}"`;
  const changes = assignments(
    table,
    fields.map((field) => [field, merge[field]]),
    'incoming',
  );
  const isMatch = namesOf(table, key)
    .map((name) => `${target}.${name} = incoming.${name}`)
    .join(' and ');
  await db.execute(
    new BulkStatement(
      `update ${target} set ${changes} from (`,
      selectionOf(table, rows),
      `) as incoming where ${isMatch}`,
    ),
  );
}

/** Builds a condition that matches the rows with one of these keys. `keys` must not be empty. */
export function hasKeyIn<Table extends PgTable>(table: Table, keys: PartialRow<Table>[]): SQL {
  return sql`${Object.keys(keys[0] ?? {}).map((field) => columnOf(table, field))} in (${incomingRows(table, keys)})`;
}
