import type { alerts } from '@/db/schema/alerts';
import type { Sign } from '../conditions/condition';
import type { Kind, Severity } from '../rules/catalogue';

export type AlertRow = Omit<typeof alerts.$inferSelect, 'kind' | 'severity'> & { kind: Kind; severity: Severity };

export type Ending = NonNullable<AlertRow['ending']>;

export interface Member {
  subject: string;
  sessionId: string | null;
  project: string | null;
  host: string | null;
  sign: Sign;
  eventKey: string | null;
  since: number;
  until: number | null;
  leftAt: number | null;
}

export interface Incident {
  alert: AlertRow;
  members: Member[];
}

export const isPresent = (member: Member): boolean => member.leftAt === null;

/** The kinds that end with their run, for better or worse. */
export const OF_WORK_UNDER_WAY: Kind[] = ['stuck', 'looping', 'retrying'];
