import { insertRows, isAnyOf, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { reports } from '@/db/schema/ledger';
import type { Report } from '../ledger/shares';

export interface ReportRow {
  sessionId: string;
  key: string;
  seq: number;
  report: Report;
}

export async function storeReports(tx: Db, rows: ReportRow[]): Promise<void> {
  await insertRows(tx, reports, rows, { on: ['sessionId', 'key'], merge: { seq: replace, report: replace } });
}

export async function loadReports(tx: Db, sessionIds: string[]): Promise<ReportRow[]> {
  if (sessionIds.length === 0) return [];
  return (await tx
    .select()
    .from(reports)
    .where(isAnyOf(reports.sessionId, sessionIds))
    .orderBy(reports.seq)) as ReportRow[];
}
