import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { startEngine } from '@/db/embedded/engine';
import { lockDataDir } from '@/db/embedded/lock';
import { runMaintenance } from '@/db/embedded/maintenance';
import { openEmbedded } from '@/db/embedded/open';
import { newDataDir } from '../support/databases';
import { embeddedOptions } from '../support/paths';
import { later, scratch } from '../support/scope';

test('every commit reaches the disk with a real fsync', async () => {
  const engine = await startEngine(path.join(newDataDir(), 'postgres'));
  await engine.exec('create table probe (n int)');
  const fsync = vi.spyOn(fs, 'fsyncSync');
  for (let n = 0; n < 10; n++) await engine.exec(`insert into probe values (${n})`);
  expect(fsync.mock.calls.length).toBeGreaterThanOrEqual(10);
  fsync.mockRestore();
  await engine.close();
});

test('a first start that was killed half-way is begun again, in a folder whose parents do not exist yet', async () => {
  const dataDir = path.join(scratch(), 'not/yet');
  fs.mkdirSync(path.join(dataDir, 'postgres.new'), { recursive: true });
  fs.writeFileSync(path.join(dataDir, 'postgres.new/PG_VERSION'), 'half');
  const { client, close } = await openEmbedded(embeddedOptions(dataDir));
  expect(await client`select from sessions`).toHaveLength(0);
  await close();
  expect(fs.readdirSync(dataDir).sort()).toEqual(['lock', 'postgres']);
});

test('maintenance reclaims dead rows and moves the checkpoint on', async () => {
  const { client, close } = await openEmbedded(embeddedOptions(newDataDir()));
  later(close);
  const state = async () =>
    (await client`select pg_relation_size('probe')::int as bytes, redo_lsn::text from pg_control_checkpoint()`)[0];
  await client`create table probe as select n, repeat('x', 100) as filler from generate_series(1, 1000) n`;
  const before = await state();
  for (let round = 0; round < 20; round++) {
    await client`update probe set n = n + 1`;
    await runMaintenance(client, 2 ** 20);
  }
  const after = await state();
  expect(after.bytes).toBeLessThan(4 * before.bytes);
  expect(after.redo_lsn).not.toBe(before.redo_lsn);
});

test('a database from a newer release is refused', async () => {
  const options = embeddedOptions(newDataDir());
  const { client, close } = await openEmbedded(options);
  await client`insert into runvigil_migrations (hash, created_at) values ('future', 9e15)`;
  await close();
  await expect(openEmbedded(options)).rejects.toThrow(/newer Runvigil/);
});

test.each([
  ['a short path', 'data'],
  ['a path too long for a socket', 'deep folder/'.repeat(12)],
])('the lock on %s admits one holder at a time', async (_name, folder) => {
  const dataDir = path.join(scratch(), folder);
  const unlock = await lockDataDir(dataDir);
  await expect(lockDataDir(dataDir)).rejects.toThrow(/is locked/);
  await unlock();
  const rivals = await Promise.allSettled(Array.from({ length: 5 }, () => lockDataDir(dataDir)));
  const winners = rivals.filter(({ status }) => status === 'fulfilled');
  expect(winners.length).toBeLessThanOrEqual(1);
  await winners[0]?.value();
  await (await lockDataDir(dataDir))();
});
