// Moves or copies what is stored under a project's name: its settings, and its place in channels and silences.
import { eq, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { channels, silences } from '@/db/schema/alerts';
import { settings } from '@/db/schema/settings';
import type { Rename } from './names';

export async function dropSettings(tx: Db, project: string): Promise<void> {
  await tx.delete(settings).where(eq(settings.project, project));
}

export async function copySetup(tx: Db, { from, to }: Rename): Promise<void> {
  await tx.execute(sql`insert into ${settings} (name, project, value)
    select name, ${to}, value from ${settings} where project = ${from}
    on conflict (name, project) do update set value = excluded.value`);
  await tx
    .update(channels)
    .set({ projects: sql`(${channels.projects} - ${to}::text) || to_jsonb(${to}::text)` })
    .where(sql`${channels.projects} ? ${from}`);
}

export async function moveSetup(tx: Db, { from, to }: Rename): Promise<void> {
  await copySetup(tx, { from, to });
  await dropSettings(tx, from);
  await tx
    .update(channels)
    .set({ projects: sql`${channels.projects} - ${from}::text` })
    .where(sql`${channels.projects} ? ${from}`);
  await tx.update(silences).set({ project: to }).where(eq(silences.project, from));
}
