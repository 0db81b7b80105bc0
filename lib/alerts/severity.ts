export const SEVERITIES = ['info', 'warning', 'critical'] as const;

export type Severity = (typeof SEVERITIES)[number];

export const rankOf = (severity: string): number => SEVERITIES.indexOf(severity as Severity);

/** Returns `info` for an empty list. */
export const worstOf = (severities: (string | null)[]): Severity =>
  SEVERITIES.findLast((severity) => severities.includes(severity)) ?? 'info';
