// Looks up the name of the thing that an audit entry is about, because an id means nothing once its row is deleted.
import { eq, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import type { Db } from '@/db/database';
import { invitations, tokens, users } from '@/db/schema/access';
import { alerts, channels, silences } from '@/db/schema/alerts';
import { hosts } from '@/db/schema/hosts';
import type { AuditAction } from './actions';

const NAMES: Record<string, [id: PgColumn, name: PgColumn | SQL]> = {
  alert: [alerts.id, sql`${alerts.kind} || ' ' || left(${alerts.id}, 8)`],
  channel: [channels.id, channels.name],
  host: [hosts.id, hosts.name],
  invitation: [invitations.id, invitations.email],
  silence: [
    silences.id,
    sql`concat_ws(', ', ${silences.kind}, ${silences.project}, ${silences.host}, ${silences.job})`,
  ],
  token: [tokens.id, tokens.name],
  user: [users.id, users.email],
};

export async function subjectOf(db: Db, action: AuditAction, id: string | undefined): Promise<string | undefined> {
  const [key, name] = NAMES[action.split('.')[0] as string] ?? [];
  if (id === undefined || !key) return id;
  const [row] = await db
    .select({ name: sql<string>`${name}` })
    .from(key.table)
    .where(eq(key, id));
  return row?.name ?? id;
}
