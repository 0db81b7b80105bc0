// drizzle takes longer to build the SQL of a wide query than Postgres takes to run it, and live runs repeat a few such
// queries many times a second. drizzle's own prepared query is bound to one connection, so this depends on its internals.
import { type Placeholder, sql } from 'drizzle-orm';
import type { Db } from './database';

interface Preparable<Rows> {
  prepare(name: string): { execute(values?: Record<string, unknown>): Promise<Rows> };
}

interface Internals {
  dialect: object;
  session: { client: unknown };
}

/** Returns a function that runs a query for a list of ids, on the database or in a transaction, and builds it only once. */
export function preparedForIds<Rows>(
  build: (db: Db, ids: Placeholder) => Preparable<Rows>,
): (db: Db, ids: string[]) => Promise<Rows> {
  // A handle that is limited to projects has a dialect of its own, which writes other SQL.
  const byDialect = new WeakMap<object, ReturnType<Preparable<Rows>['prepare']>>();
  return (db, ids) => {
    const { dialect, session } = db as unknown as Internals;
    const prepared = byDialect.get(dialect) ?? build(db, sql.placeholder('ids')).prepare('');
    byDialect.set(dialect, prepared);
    const onThisConnection: typeof prepared = Object.create(prepared, { client: { value: session.client } });
    return onThisConnection.execute({ ids });
  };
}
