import type { AllKeys } from '@/lib/base/all-keys';
import { FIRST_PARTY, providerIn } from '@/lib/costs/providers';
import { capabilitiesAt } from '@/lib/events/capabilities';
import type { SessionEvent, SourcePosition } from '@/lib/events/event';
import type { MetaOf } from '@/lib/wire/meta';
import type { Status } from '../status/reason';
import { outcomeOf, type TurnFacts } from './outcome';
import type { Work } from './work';

/** What the cost review needs to know about a run, even after later runs. */
interface RunSummary {
  version?: string;
  subscription: boolean;
  /** The most times in a row that one call failed. */
  longestStreak: number;
  lastEventAt: number;
  /** It is unset for the latest run, whose outcome is the session's status. */
  outcome?: Status;
}

/** One CLI process's part in a session. */
export interface Run extends RunSummary {
  number: number;
  firstKey: string;
  /**
   * The source that ends when the run does. It is the process if we have it, and otherwise the file with the latest
   * event.
   */
  source: SourcePosition;
  sourceIds: string[];
  startedAt: number;
  turns: number;
  hasBegun: boolean;
  /** The run has shown that it uses a cloud provider or a gateway, so it is not on a subscription. */
  isBilledByProvider?: boolean;
  resumed: boolean;
  turnStartedAt: number;
  turnKey?: string;
  /** The summary at its last result, kept in case the next result shows that the run had ended there. */
  atLastResult?: RunSummary;
  previousSessionId?: string;
  continuesSessionId?: string;
  exit?: Pick<MetaOf<'exit'>, 'code' | 'signal'>;
}

const STARTUP_HOOK = /^SessionStart:(startup|resume)/;

/** Only these kinds tie a source to a run. Others can come before a new process's `init`. */
const KINDS_THAT_IDENTIFY_A_RUN = new Set(['launch', 'init', 'assistant', 'user', 'result', 'exit']);

function streamPositions(event: SessionEvent): SourcePosition[] {
  return event.positions.filter((position) => capabilitiesAt(position).hasResults);
}

/** Returns true if the event begins a new process. An `init` alone does not, because it repeats with every turn. */
export function opensRun(run: Run, work: Work, event: SessionEvent): boolean {
  const { meta } = event;
  if (meta.kind === 'launch') return true;
  const isElsewhere = !streamPositions(event).some(({ sourceId }) => run.sourceIds.includes(sourceId));
  if (meta.kind === 'hook') return STARTUP_HOOK.test(meta.name) && !meta.outcome && (isElsewhere || run.hasBegun);
  if (meta.kind === 'result') return isElsewhere && !work.turnOpen && !meta.index;
  if (meta.kind !== 'init') return false;
  const isResultHeld = work.mayHoldResult && !work.exit && !work.calls.some((call) => call.lane === '');
  return !isResultHeld && (isElsewhere || (run.hasBegun && work.turnOpen));
}

export function newRun(previous: Run | undefined, event: SessionEvent): AllKeys<Run> {
  const positions = streamPositions(event);
  return {
    number: (previous?.number ?? 0) + 1,
    firstKey: event.key,
    source: positions[0] as SourcePosition,
    sourceIds: positions.map(({ sourceId }) => sourceId),
    startedAt: event.at,
    lastEventAt: event.at,
    turnStartedAt: event.at,
    turns: 0,
    subscription: false,
    longestStreak: 0,
    hasBegun: false,
    isBilledByProvider: false,
    resumed: previous !== undefined,
    version: undefined,
    outcome: undefined,
    turnKey: undefined,
    atLastResult: undefined,
    previousSessionId: undefined,
    continuesSessionId: undefined,
    exit: undefined,
  };
}

/** In an appended log a new process may show only at its first result. Its turn then moves to a run of its own. */
export function splitRun(run: Run, result: SessionEvent): [Run, Run] {
  const later = {
    ...newRun(run, result),
    firstKey: run.turnKey ?? result.key,
    startedAt: run.turnStartedAt,
    source: run.source,
    sourceIds: run.sourceIds,
    version: run.version,
    subscription: run.subscription,
    longestStreak: run.longestStreak > (run.atLastResult?.longestStreak ?? 0) ? run.longestStreak : 0,
  };
  return [{ ...run, ...run.atLastResult }, later];
}

function sourcesAfter({ source, sourceIds }: Run, event: SessionEvent): Pick<Run, 'source' | 'sourceIds'> {
  const positions = streamPositions(event);
  const process = [source, ...positions].find((position) => capabilitiesAt(position).endsWithProcess);
  const added = positions.map(({ sourceId }) => sourceId).filter((id) => !sourceIds.includes(id));
  return {
    source: process ?? positions[0] ?? source,
    sourceIds: added.length > 0 ? [...sourceIds, ...added] : sourceIds,
  };
}

/** Bedrock and Vertex use no API key either, so the model must also have a plain name. */
const isOnSubscription = ({ keySource, model = '' }: MetaOf<'init'>): boolean =>
  keySource === 'none' && /^claude-[^@:]*$/.test(model);

/** `streaks` are the calls that are failing in a row, with this event counted. */
export function foldRun(before: Run, event: SessionEvent, streaks: { count: number }[], turn: TurnFacts): Run {
  const { meta, at } = event;
  const isBilledByProvider = before.isBilledByProvider || (providerIn(meta) ?? FIRST_PARTY) !== FIRST_PARTY;
  const { source, sourceIds } = KINDS_THAT_IDENTIFY_A_RUN.has(meta.kind) ? sourcesAfter(before, event) : before;
  const run: AllKeys<Run> = {
    number: before.number,
    firstKey: before.firstKey,
    startedAt: before.startedAt,
    turns: before.turns,
    hasBegun: before.hasBegun,
    resumed: before.resumed,
    turnStartedAt: before.turnStartedAt,
    turnKey: before.turnKey,
    atLastResult: before.atLastResult,
    previousSessionId: before.previousSessionId,
    continuesSessionId: before.continuesSessionId,
    exit: before.exit,
    version: before.version,
    outcome: before.outcome,
    source,
    sourceIds,
    lastEventAt: Math.max(before.lastEventAt, at),
    isBilledByProvider,
    subscription: before.subscription && !isBilledByProvider,
    longestStreak: streaks.reduce((longest, { count }) => Math.max(longest, count), before.longestStreak),
  };
  switch (meta.kind) {
    case 'launch':
      return { ...run, resumed: run.resumed || meta.resumed };
    case 'init':
      return {
        ...run,
        hasBegun: true,
        turnStartedAt: at,
        turnKey: event.key,
        version: meta.version,
        subscription: isOnSubscription(meta) && !isBilledByProvider,
        previousSessionId: run.previousSessionId ?? meta.previousSessionId,
      };
    case 'result': {
      // `/clear` answers with an empty result, the first of the new session.
      const followsClear = run.turns === 0 && meta.steps === 0 && !meta.isError && meta.index !== 0;
      const continuesSessionId = followsClear ? run.previousSessionId : run.continuesSessionId;
      const { version, subscription, longestStreak } = run;
      const outcome = outcomeOf(meta, event.key, turn).status;
      const atLastResult = { version, subscription, longestStreak, lastEventAt: at, outcome };
      return { ...run, hasBegun: true, turns: run.turns + 1, atLastResult, continuesSessionId };
    }
    case 'rate_limit':
      return { ...run, subscription: true };
    case 'exit':
      return { ...run, exit: { code: meta.code, signal: meta.signal } };
    default:
      return run;
  }
}
