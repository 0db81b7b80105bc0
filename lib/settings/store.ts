import { and, eq, sql } from 'drizzle-orm';
import { insertRows, type Merge, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { settings } from '@/db/schema/settings';
import { type SettingRow, Settings } from './settings';

export const loadSettings = async (db: Db): Promise<Settings> => new Settings(await db.select().from(settings));

async function write(db: Db, row: SettingRow, value: Merge): Promise<void> {
  await insertRows(db, settings, [row], { on: ['name', 'project'], merge: { value } });
  const own = and(eq(settings.name, row.name), eq(settings.project, row.project));
  await db
    .update(settings)
    .set({ value: sql`jsonb_strip_nulls(${settings.value})` })
    .where(own);
  await db.delete(settings).where(and(own, sql`${settings.value} = '{}'`));
}

export const replaceSetting = (db: Db, row: SettingRow): Promise<void> => write(db, row, replace);

/** Changes the given fields. A null one goes back to what it inherits. */
export const patchSetting = (db: Db, row: SettingRow): Promise<void> =>
  write(db, row, (stored, incoming) => `${stored} || ${incoming}`);
