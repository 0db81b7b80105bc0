import type { alerts } from '@/db/schema/alerts';
import type { Evidence, Location } from '../condition';
import type { Kind } from '../rules';
import type { Severity } from '../severity';

export type AlertRow = Omit<typeof alerts.$inferSelect, 'kind' | 'severity'> & { kind: Kind; severity: Severity };

export type Ending = NonNullable<AlertRow['ending']>;

/** A session, host or project that an alert is about, with its condition as it was last seen. */
export interface Member extends Location {
  /** The process id of the session's command, if the agent started it. */
  pid: number | null;
  /** The user whose session it is. Their own channels are told of it. */
  personId: string | null;
  evidence: Evidence;
  eventKey: string | null;
  since: number;
  until: number | null;
  /** When its condition stopped holding. */
  leftAt: number | null;
}

/** An alert together with its members. */
export interface Incident {
  alert: AlertRow;
  members: Member[];
}

export const isPresent = (member: Member): boolean => member.leftAt === null;
