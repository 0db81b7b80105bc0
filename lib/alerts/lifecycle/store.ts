import { type SQL, sql } from 'drizzle-orm';
import { insertRows, isAnyOf, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { alertMembers, alerts } from '@/db/schema/alerts';
import { compoundKey, groupBy } from '@/lib/base/collections';
import { isSameData } from '@/lib/base/json';
import { FLAPPING_RECOVERY_MS } from './advance';
import type { AlertRow, Incident, Member } from './alert';

export const MEMBERS_READ = 1000;

async function withMembers(db: Db, rows: (typeof alerts.$inferSelect)[], chosen: SQL): Promise<Incident[]> {
  if (rows.length === 0) return [];
  const ids = sql.param(rows.map(({ id }) => id));
  const members = await db
    .select()
    .from(alertMembers)
    .where(sql`(${alertMembers.alertId}, ${alertMembers.subject}) in (
      select own.id, chosen.subject from unnest(${ids}::text[]) as own(id), lateral (${chosen}) as chosen)`)
    .orderBy(alertMembers.since, alertMembers.subject);
  const byAlert = groupBy(members, (member) => member.alertId);
  return rows.map((alert) => ({
    alert: alert as AlertRow,
    members: (byAlert.get(alert.id) ?? []).map(({ alertId: _alertId, ...member }) => member),
  }));
}

/** An alert that is open for weeks has too many members to read, so this loads the present ones and the last to leave. */
export function withLatestMembers(db: Db, rows: (typeof alerts.$inferSelect)[]): Promise<Incident[]> {
  return withMembers(
    db,
    rows,
    sql`select subject from ${alertMembers} where alert_id = own.id order by left_at desc limit ${MEMBERS_READ}`,
  );
}

/** Loads alerts with every member that can still affect their state. */
export async function loadForReview(db: Db, where: SQL | undefined): Promise<Incident[]> {
  const lastLeftAt = sql`(select max(left_at) from ${alertMembers} where alert_id = own.id)`;
  return withMembers(
    db,
    await db.select().from(alerts).where(where).orderBy(alerts.firedAt),
    sql`select subject from ${alertMembers} where alert_id = own.id and left_at is null
      union all select subject from ${alertMembers}
      where alert_id = own.id and left_at >= ${lastLeftAt} - ${`${FLAPPING_RECOVERY_MS} milliseconds`}::interval`,
  );
}

export const loadIncidents = async (db: Db, ids: string[]): Promise<Incident[]> =>
  withLatestMembers(db, await db.select().from(alerts).where(isAnyOf(alerts.id, ids)));

function changedRows<Row>(before: Row[], after: Row[], keyOf: (row: Row) => string): Row[] {
  const known = new Map(before.map((row) => [keyOf(row), row]));
  return after.filter((row) => !isSameData(known.get(keyOf(row)), row));
}

/** A review writes this column only to clear it, so that it cannot overwrite an acknowledgement that is made meanwhile. */
async function clearAcknowledgements(tx: Db, before: AlertRow[], after: AlertRow[]): Promise<void> {
  const acknowledged = new Set(before.flatMap(({ id, acknowledgedAt }) => (acknowledgedAt === null ? [] : id)));
  const ids = after.flatMap(({ id, acknowledgedAt }) => (acknowledgedAt === null && acknowledged.has(id) ? id : []));
  if (ids.length > 0) await tx.update(alerts).set({ acknowledgedAt: null }).where(isAnyOf(alerts.id, ids));
}

/** Writes what changed, and returns true if anything did. */
export async function storeIncidents(tx: Db, before: Incident[], after: Incident[]): Promise<boolean> {
  const alertsOf = (all: Incident[]): AlertRow[] => all.map(({ alert }) => alert);
  const membersOf = (all: Incident[]): (Member & { alertId: string })[] =>
    all.flatMap(({ alert, members }) => members.map((member) => ({ ...member, alertId: alert.id })));
  const alertRows = changedRows(alertsOf(before), alertsOf(after), ({ id }) => id);
  const memberRows = changedRows(membersOf(before), membersOf(after), (row) => compoundKey(row.alertId, row.subject));
  await insertRows(tx, alerts, alertRows, {
    on: ['id'],
    merge: mergeEach(
      ['severity', 'since', 'silenced', 'unacknowledgedSince', 'clearsAt', 'resolvedAt', 'ending'],
      replace,
    ),
  });
  await clearAcknowledgements(tx, alertsOf(before), alertRows);
  await insertRows(tx, alertMembers, memberRows, {
    on: ['alertId', 'subject'],
    merge: mergeEach(
      ['sessionId', 'project', 'host', 'job', 'pid', 'personId', 'evidence', 'eventKey', 'since', 'until', 'leftAt'],
      replace,
    ),
  });
  return alertRows.length + memberRows.length > 0;
}
