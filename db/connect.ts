import { drizzle } from 'drizzle-orm/postgres-js';
import type { Sql } from 'postgres';
import type { Db } from './database';

/**
 * drizzle sends every query as a new one, which takes two round trips and a parse. Prepared, it takes one. Plans are
 * still made for each call (`force_custom_plan`), since the best one depends on the values, and one that was
 * kept from when the tables were small reads them whole.
 */
function preparing<Client extends Pick<Sql, 'unsafe'>>(client: Client): Client {
  const { unsafe, begin } = client as Client & Partial<Sql>;
  return Object.assign(client, {
    unsafe: (query: string, parameters: never[] = []) => unsafe(query, parameters, { prepare: parameters.length > 0 }),
    begin: begin && ((work: (tx: Pick<Sql, 'unsafe'>) => unknown) => begin((tx) => work(preparing(tx)))),
  });
}

export const dbOn = (client: Sql): Db => drizzle(preparing(client));
