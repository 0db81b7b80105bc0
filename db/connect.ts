import { drizzle } from 'drizzle-orm/postgres-js';
import type { Sql } from 'postgres';
import type { Db } from './database';

/**
 * Makes the client use prepared statements, which take one round trip where drizzle's default takes two and a parse.
 * Connections also set `force_custom_plan`, because the best plan depends on the values, and a plan cached while a
 * table was small would scan all of it.
 */
function withPreparedStatements<Client extends Pick<Sql, 'unsafe'>>(client: Client): Client {
  const { unsafe, begin } = client as Client & Partial<Sql>;
  return Object.assign(client, {
    unsafe: (query: string, parameters: never[] = []) => unsafe(query, parameters, { prepare: parameters.length > 0 }),
    begin: begin && ((work: (tx: Pick<Sql, 'unsafe'>) => unknown) => begin((tx) => work(withPreparedStatements(tx)))),
  });
}

export const createDb = (client: Sql): Db => drizzle(withPreparedStatements(client));
