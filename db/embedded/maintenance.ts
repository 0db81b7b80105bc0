// PGlite has no background workers, so this runs checkpoints and vacuums. Without them the write-ahead log would grow
// forever and dead rows would never be reclaimed.
import type { Sql } from 'postgres';

const CHECKPOINT_AFTER_BYTES = 32 * 2 ** 20;

async function checkpointIfDue(client: Sql, afterBytes: number): Promise<void> {
  const [log] = await client`select pg_current_wal_insert_lsn() - redo_lsn as bytes from pg_control_checkpoint()`;
  if (Number(log?.bytes) > afterBytes) await client`checkpoint`;
}

/** Applies autovacuum's rule to one table at a time, so that the single connection is never held for long. */
async function vacuumMostChangedTable(client: Sql): Promise<void> {
  await client`select pg_stat_force_next_flush()`;
  const [table] = await client`
    select relname from pg_stat_user_tables
    where schemaname = 'public' and greatest(n_dead_tup, n_mod_since_analyze) > 200 + 0.2 * n_live_tup
    order by n_dead_tup + n_mod_since_analyze desc limit 1`;
  if (table) await client`vacuum (analyze) ${client(table.relname as string)}`;
}

export async function runMaintenance(client: Sql, checkpointAfterBytes = CHECKPOINT_AFTER_BYTES): Promise<void> {
  await vacuumMostChangedTable(client);
  await checkpointIfDue(client, checkpointAfterBytes);
}
