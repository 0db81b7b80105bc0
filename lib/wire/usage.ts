export const USAGE_PATH = '/api/v1/usage';

/** What a terminal session's status line is given. Only the latest counts, so it is neither spooled nor retried. */
export interface UsageReport {
  sessionId: string;
  /** The CLI's running total, which includes the requests that have no row in the transcript. */
  totalUsd?: number;
  windows: { name: string; utilization: number; resetsAt: number }[];
}
