import { bigint, customType } from 'drizzle-orm/pg-core';

/** Declares a `timestamptz` column that the code sees as milliseconds since 1970, like every other time. */
export const instant = customType<{ data: number; driverData: string }>({
  dataType: () => 'timestamp with time zone',
  toDriver: (milliseconds) => new Date(milliseconds).toISOString(),
  fromDriver: (text) => new Date(text).getTime(),
});

export const bytes = customType<{ data: Buffer }>({ dataType: () => 'bytea' });

/** The hashes by which `db/chunks.ts` finds the items of a chunk. */
export const keyHashes = () => bigint('hashes', { mode: 'number' }).array().notNull();

export const amount = (name: string) => bigint(name, { mode: 'number' }).notNull().default(0);

/** Null means zero here, and takes no space. */
export const mostlyZero = (name: string) => bigint(name, { mode: 'number' });

export const tokenColumns = () => ({
  input: amount('input'),
  output: amount('output'),
  cacheRead: amount('cache_read'),
  cacheWrite: amount('cache_write'),
  cacheWrite1h: amount('cache_write_1h'),
  webSearches: amount('web_searches'),
});

/**
 * Money is in nano-dollars. `estimated` and `unpriced` are counts and not booleans, so that they can be added and
 * subtracted like the rest. `lib/costs/spend.ts` describes the fields.
 */
export const spendColumns = () => ({
  ...tokenColumns(),
  costNanos: amount('cost_nanos'),
  listNanos: amount('list_nanos'),
  unpricedNanos: amount('unpriced_nanos'),
  subscriptionNanos: amount('subscription_nanos'),
  inputNanos: amount('input_nanos'),
  outputNanos: amount('output_nanos'),
  cacheReadNanos: amount('cache_read_nanos'),
  cacheWriteNanos: amount('cache_write_nanos'),
  uncachedNanos: amount('uncached_nanos'),
  carriedNanos: amount('carried_nanos'),
  expiredNanos: amount('expired_nanos'),
  brokenNanos: amount('broken_nanos'),
  subagentNanos: amount('subagent_nanos'),
  estimated: amount('estimated'),
  unpriced: amount('unpriced'),
});
