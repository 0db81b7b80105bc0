// The shape of an alert rule. Each rule is a file in `rules/`, and a line in `rules/index.ts`.
import type { Db } from '@/db/database';
import type { ServerTime } from '@/lib/hosts/presence';
import type { SessionState } from '@/lib/sessions/fold/state';
import type { DerivedStatus, SourceFacts } from '@/lib/sessions/status/derive';
import type { Settings } from '@/lib/settings/settings';
import type { Content } from '@/lib/wire/event';
import type { Detection, Evidence, LocatedCondition, Location, SessionCondition } from './condition';
import type { Severity } from './severity';
import type { Threshold } from './thresholds';

/** A rule's settings as they apply to one project. */
export type RuleConfig<Name extends string = never> = { enabled: boolean; severity: Severity } & Record<Name, number>;

export interface SessionInput {
  id: string;
  hostId: string;
  state: SessionState;
  source: SourceFacts;
  derived: DerivedStatus;
  now: number;
  /** Returns another rule's settings for this session's project. */
  configOf<Name extends string>(rule: RuleInfo<string, Name>): RuleConfig<Name>;
}

export interface SessionDetection<Seen extends Evidence> extends Detection<Seen> {
  /** The condition ends this long after the server first finds it. */
  lastsMs?: number;
}

export interface QueryInput<Name extends string> extends ServerTime {
  db: Db;
  settings: Settings;
  /** Returns this rule's settings for a project, or the team's for null. */
  configIn(project: string | null): RuleConfig<Name>;
  /** The team's settings, and those of each project that has its own. */
  configs: RuleConfig<Name>[];
}

export type ProjectDetection<Seen extends Evidence = Evidence> = Detection<Seen> & { project: string; subject: string };

export interface DescribeInput {
  since: number;
  now: number;
  /** The content of the event that shows the problem, if the reader may see it. */
  detail?: Content;
}

/** What the settings page shows of a rule. */
export interface RuleInfo<Kind extends string = string, Name extends string = string> {
  kind: Kind;
  label: string;
  firesWhen: string;
  severity: Severity;
  thresholds: Record<Name, Threshold>;
}

/** How a rule's alerts differ from the default in how they group and end. */
export interface Lifecycle {
  /** The condition continues through many events. By default, a new event makes it a new condition. */
  spansEvents?: boolean;
  /** Conditions join an alert only in its first minute, because a run that hangs later is news of its own. */
  groupsOnlyAtStart?: boolean;
  /** The alert counts as flapping if its cause returns in any session. By default it must be the same one. */
  flapsByCause?: boolean;
  /** The alert is about work in progress, so people are notified if the run ends badly instead of recovering. */
  endsWithRun?: boolean;
  /** A session that is resumed stays in the alert until the new turn has ended. */
  staysWhileResumed?: boolean;
  /** People are waiting for the condition to expire, so they are notified when it does. */
  notifiesOnExpiry?: boolean;
  /** A later execution is clear proof of recovery, so the alert does not wait to see whether the problem returns. */
  resolvesAtOnce?: boolean;
  /** Turning into an alert of one of these kinds does not count as a recovery. */
  supersededBy?: string[];
}

export interface Rule<Kind extends string = string, Name extends string = string, Seen extends Evidence = Evidence>
  extends RuleInfo<Kind, Name> {
  lifecycle?: Lifecycle;

  /** Runs when an unattended session gets an event or reaches a deadline. It must be a pure function. */
  checkSession?(session: SessionInput, config: RuleConfig<Name>): SessionDetection<Seen>[];
  /** `checkSession` also runs when the session's latest work is imported history. */
  checksAfterHistory?: boolean;
  /** `checkSession` also runs for an interactive session. */
  checksInteractive?: boolean;
  /** Returns true if the condition concerns only the person at the keyboard, so that only their own channels are told. */
  isPersonal?(evidence: Seen): boolean;
  /** Returns true if another of the session's conditions already says the same. */
  isCoveredBy?(evidence: Seen, other: SessionCondition): boolean;

  /** Returns the kind of alert that led to this condition, if one did. A silence of that kind covers this one too. */
  resultsFrom?(evidence: Seen): string | undefined;

  /** Runs every second, so it must be cheap. */
  query?(input: QueryInput<Name>): Promise<(Detection<Seen> & Location)[]>;
  /** Runs every 15 seconds, so it may read weeks of a project. */
  queryProjects?(input: QueryInput<Name>): Promise<ProjectDetection<Seen>[]>;
  /** Sees the conditions of all sessions together, and returns those that still hold. */
  filter?(conditions: LocatedCondition[], input: QueryInput<Name>): Promise<LocatedCondition[]>;

  /** Says what is wrong, in one sentence without a full stop. */
  describe(evidence: Seen, input: DescribeInput): string;
  /** Adds to that sentence, for a rule whose alerts have members that differ. */
  describeOthers?(lead: Seen, all: Seen[]): string;
  /** Says what to try first. */
  advise(evidence: Seen): string;
}

/** Infers the kind, the thresholds' names and the evidence's type from the definition. */
export function defineRule<const Kind extends string, Name extends string, const Seen extends Evidence>(
  rule: Rule<Kind, Name, Seen>,
): Rule<Kind, Name, Seen> {
  return rule;
}
