import type { Fault } from '@/lib/health/finding';
import type { Reason } from '@/lib/sessions/status/reason';
import type { Kind, Severity } from '../rules/catalogue';

/** What was seen, as a code with parameters and no session content. */
export type Sign =
  | { code: 'status'; reason: Reason }
  | { code: 'loop'; tool: string; callId: string; count: number }
  | { code: 'denied'; tools: string[] }
  | { code: 'quota'; window?: string; resetsAt?: number; utilization: number }
  | { code: 'fault'; fault: Fault }
  | { code: 'offline' }
  | { code: 'spent' | 'burning'; usd: number; limitUsd: number }
  | { code: 'budget'; period: 'day' | 'month'; usd: number; limitUsd: number; isRough: boolean; forecastUsd?: number }
  | { code: 'cache_drop'; rate: number; usual: number; newVersions: string[] };

/** A time that does not come, and can still be stored. */
export const NEVER = Date.parse('9999-01-01');

/** The project comes last and is added late, so that a rename can change it in the open alerts alone. */
export const inProject = (cause: string, project: string): string => `${cause}\n${project}`;

/** What a rule found. Whether anyone is told is decided elsewhere. */
export interface Trouble {
  kind: Kind;
  /** Troubles of one kind and cause make one alert. */
  cause: string;
  /** And of one project. */
  isByProject?: boolean;
  sign: Sign;
  eventKey?: string | null;
  since: number;
  /** Before this it opens no alert, but keeps one open. */
  dueAt?: number;
  /** When it ends by itself. */
  until?: number | null;
}

/** A trouble, and where it is. */
export interface Sited extends Trouble {
  /** Tells the members of one alert apart. */
  subject: string;
  sessionId: string | null;
  project: string | null;
  host: string | null;
  /** Its host cannot be heard, so it opens no alert. */
  isMuted?: boolean;
}

export type Condition = Sited & { severity: Severity };
