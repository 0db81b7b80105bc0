import type { PgDatabase } from 'drizzle-orm/pg-core';
import type { PostgresJsQueryResultHKT } from 'drizzle-orm/postgres-js';

/** The database or a transaction on it. Inside a transaction use only its own handle: PGlite has one connection. */
export type Db = PgDatabase<PostgresJsQueryResultHKT>;

/** Carries a short message to every server on this database, the sender included. */
export interface Channel {
  send(payload: string): Promise<void>;
  /** `onGap` is called when messages may have been missed. */
  listen(onMessage: (payload: string) => void, onGap: () => void): Promise<void>;
}

export interface Database {
  db: Db;
  channel: Channel;
  /** Where the data is, fit to print: it holds no password. */
  description: string;
  close(): Promise<void>;
}

/** What is done to a database as it is opened, such as migrating it. */
export type Prepare = (db: Db) => Promise<void>;

/** A fault in the set-up, with a message that is complete as one line. */
export class DatabaseSetupError extends Error {}

/** drizzle's own message quotes the query's parameters, which can be session content. */
export function rootCause(error: unknown): Error & { code?: string } {
  if (!(error instanceof Error)) return new Error(String(error));
  if (error instanceof AggregateError && error.errors.length > 0) return rootCause(error.errors[0]);
  return error.cause instanceof Error ? rootCause(error.cause) : error;
}

/** The fault is the connection's or the database's, not the query's. */
export const isDatabaseAway = (error: unknown): boolean =>
  /^(?:ECONN|ETIMEDOUT|EPIPE|ENOTFOUND|EAI_AGAIN|CONNECT|08|53|57P)/.test(rootCause(error).code ?? '');
