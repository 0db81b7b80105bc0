import type { SQL } from 'drizzle-orm';
import { insertRows, isAnyOf, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { alertMembers, alerts } from '@/db/schema/alerts';
import { compoundKey, groupBy } from '@/lib/group';
import { isSameData } from '@/lib/sessions/timeline/merge';
import type { AlertRow, Incident, Member } from './alert';

export async function withMembers(db: Db, rows: (typeof alerts.$inferSelect)[]): Promise<Incident[]> {
  if (rows.length === 0) return [];
  const members = await db
    .select()
    .from(alertMembers)
    .where(
      isAnyOf(
        alertMembers.alertId,
        rows.map(({ id }) => id),
      ),
    )
    .orderBy(alertMembers.since, alertMembers.subject);
  const byAlert = groupBy(members, (member) => member.alertId);
  return rows.map((alert) => ({
    alert: alert as AlertRow,
    members: (byAlert.get(alert.id) ?? []).map(({ alertId: _alertId, ...member }) => member as Member),
  }));
}

export async function loadIncidents(db: Db, where: SQL | undefined): Promise<Incident[]> {
  return withMembers(db, await db.select().from(alerts).where(where).orderBy(alerts.firedAt));
}

function changedRows<Row>(before: Row[], after: Row[], keyOf: (row: Row) => string): Row[] {
  const known = new Map(before.map((row) => [keyOf(row), row]));
  return after.filter((row) => !isSameData(known.get(keyOf(row)), row));
}

/** Writes what differs, and says whether anything did. It leaves the acknowledgement, which is a person's, alone. */
export async function storeIncidents(tx: Db, before: Incident[], after: Incident[]): Promise<boolean> {
  const alertsOf = (all: Incident[]): AlertRow[] => all.map(({ alert }) => alert);
  const membersOf = (all: Incident[]): (Member & { alertId: string })[] =>
    all.flatMap(({ alert, members }) => members.map((member) => ({ ...member, alertId: alert.id })));
  const alertRows = changedRows(alertsOf(before), alertsOf(after), ({ id }) => id);
  const memberRows = changedRows(membersOf(before), membersOf(after), (row) => compoundKey(row.alertId, row.subject));
  await insertRows(tx, alerts, alertRows, {
    on: ['id'],
    merge: mergeEach(['severity', 'joinedAt', 'silenced', 'resolvedAt', 'ending'], replace),
  });
  await insertRows(tx, alertMembers, memberRows, {
    on: ['alertId', 'subject'],
    merge: mergeEach(['project', 'host', 'sign', 'eventKey', 'since', 'until', 'leftAt'], replace),
  });
  return alertRows.length + memberRows.length > 0;
}
