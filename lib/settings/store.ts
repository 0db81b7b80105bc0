import { and, eq, sql } from 'drizzle-orm';
import { insertRows, type Merge, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { projects } from '@/db/schema/projects';
import { settings } from '@/db/schema/settings';
import { pipelined } from '@/db/transaction';
import { type SettingName, type SettingRow, Settings, type SettingTypes } from './settings';

/** A null field is removed, so that it is inherited again. */
export type Patch<Fields> = { [Field in keyof Fields]?: Fields[Field] | null };

interface SettingChange<Name extends SettingName> {
  name: Name;
  project: string;
  value: Patch<SettingTypes[Name]>;
}

export const loadSettings = async (db: Db): Promise<Settings> =>
  new Settings(...(await pipelined(db.select().from(settings), db.select().from(projects))));

async function write<Name extends SettingName>(db: Db, row: SettingChange<Name>, value: Merge): Promise<void> {
  await insertRows(db, settings, [row as SettingRow], { on: ['name', 'project'], merge: { value } });
  const own = and(eq(settings.name, row.name), eq(settings.project, row.project));
  await db
    .update(settings)
    .set({ value: sql`jsonb_strip_nulls(${settings.value})` })
    .where(own);
  await db.delete(settings).where(and(own, sql`${settings.value} = '{}'`));
}

export const replaceSetting = <Name extends SettingName>(db: Db, row: SettingChange<Name>): Promise<void> =>
  write(db, row, replace);

/** Changes the given fields, and keeps the others. */
export const patchSetting = <Name extends SettingName>(db: Db, row: SettingChange<Name>): Promise<void> =>
  write(db, row, (stored, incoming) => `${stored} || ${incoming}`);
