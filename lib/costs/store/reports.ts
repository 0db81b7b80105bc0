import { insertRows, isAnyOf, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { reports } from '@/db/schema/ledger';
import type { Report, ResultReport, SavedReport } from '../ledger/shares';

export interface ReportRow {
  sessionId: string;
  key: string;
  seq: number;
  report: Report;
}

/** The released format stores a result's segment under the key `stretch`. */
type StoredReport = SavedReport | (Omit<ResultReport, 'segment'> & { stretch: number });

declare module '@/db/json' {
  interface JsonTypes {
    report: StoredReport;
  }
}

function toStored(report: Report): StoredReport {
  if (report.kind === 'saved') return report;
  const { segment, ...rest } = report;
  return { ...rest, stretch: segment };
}

function fromStored(report: StoredReport): Report {
  if (report.kind === 'saved') return report;
  const { stretch, ...rest } = report;
  return { ...rest, segment: stretch };
}

export async function storeReports(tx: Db, rows: ReportRow[]): Promise<void> {
  const stored = rows.map((row) => ({ ...row, report: toStored(row.report) }));
  await insertRows(tx, reports, stored, { on: ['sessionId', 'key'], merge: { seq: replace, report: replace } });
}

const selectReports = preparedForIds((db, ids) =>
  db.select().from(reports).where(isAnyOf(reports.sessionId, ids)).orderBy(reports.seq),
);

export async function loadReports(tx: Db, sessionIds: string[]): Promise<ReportRow[]> {
  if (sessionIds.length === 0) return [];
  const rows = await selectReports(tx, sessionIds);
  return rows.map((row) => ({ ...row, report: fromStored(row.report) }));
}
