import type { PgDatabase } from 'drizzle-orm/pg-core';
import type { PostgresJsQueryResultHKT } from 'drizzle-orm/postgres-js';

/**
 * This is the database or a transaction on it. Inside a transaction, use only the transaction's handle, because PGlite
 * has one connection.
 */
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
  /** This says where the data is. It holds no password, so it is safe to print. */
  description: string;
  /** Rejects if the database is down or has stopped answering. */
  ping(): Promise<void>;
  /** Returns the free space on the database's disk, or null if it cannot be known from here. */
  freeBytes(): Promise<number | null>;
  /** Does the work that this kind of database needs every few seconds. */
  upkeep(): Promise<void>;
  close(): Promise<void>;
}

/** Runs on a database as it is opened, for example to migrate it. */
export type Prepare = (db: Db) => Promise<void>;

/** The user can fix this error in the database's set-up, so its message is complete as one line. */
export class DatabaseSetupError extends Error {}

/**
 * Returns the innermost cause of an error. drizzle's own message quotes the query's parameters, which can be session
 * content.
 */
export function rootCause(error: unknown): Error & { code?: string } {
  if (!(error instanceof Error)) return new Error(String(error));
  if (error instanceof AggregateError && error.errors.length > 0) return rootCause(error.errors[0]);
  return error.cause instanceof Error ? rootCause(error.cause) : error;
}
