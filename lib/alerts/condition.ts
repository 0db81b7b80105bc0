// A condition is something wrong that a rule has found. Whether it opens an alert, and who is notified, is decided later.

/** What the rule saw, as a code with parameters. It is stored, so it must hold no session content. */
export interface Evidence {
  code: string;
}

/** What a rule returns. */
export interface Detection<Seen extends Evidence = Evidence> {
  /** Conditions of the same kind and cause become one alert. */
  cause: string;
  /** Each project gets an alert of its own, even for the same cause. */
  isByProject?: boolean;
  evidence: Seen;
  /** The event that shows the problem. */
  eventKey?: string | null;
  since: number;
  /** Before this time the condition keeps an alert open, but does not open one. */
  dueAt?: number;
  /** When the condition ends by itself. */
  until?: number | null;
}

export interface Condition<Seen extends Evidence = Evidence> extends Detection<Seen> {
  kind: string;
}

export interface Location {
  /** Identifies a member of an alert: a session's id, a host, or a budget's period. */
  subject: string;
  sessionId: string | null;
  project: string | null;
  host: string | null;
  /** A session's job is filled in when its conditions are gathered. */
  job?: string | null;
}

export interface LocatedCondition extends Condition, Location {
  /** The session's host is silent, so this condition may be out of date and opens no alert. */
  isMuted?: boolean;
}

export interface SessionCondition extends Condition {
  /** When the server first found it. A failure that is delivered late still gets its full time from then. */
  raisedAt: number;
}

/** Stands in for a time that never comes, because Postgres cannot be given `Infinity`. */
export const NEVER = Date.parse('9999-01-01');

/** The project goes at the end of the cause, so that a rename can replace it in the open alerts. */
export const inProject = (cause: string, project: string): string => `${cause}\n${project}`;
