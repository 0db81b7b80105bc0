// The rules that one session's own state decides.
import { compoundKey } from '@/lib/base/collections';
import { HOUR, SECOND } from '@/lib/base/time';
import { serverNamedIn } from '@/lib/health/servers';
import { currentWork, type SessionState } from '@/lib/sessions/fold/state';
import {
  isCaughtUp,
  isUnattended,
  OFFLINE_AFTER_MS,
  type SourceFacts,
  type Verdict,
} from '@/lib/sessions/status/derive';
import type { Reason } from '@/lib/sessions/status/reason';
import type { Rules } from '../rules/in-force';
import type { Trouble } from './condition';
import { causeOfWindow } from './of-windows';

export interface SessionTrouble extends Trouble {
  /** When the server first knew. A failure that a spool delivers late has its full hour from then. */
  raisedAt: number;
}

export interface Judged {
  id: string;
  hostId: string;
  state: SessionState;
  source: SourceFacts;
  verdict: Verdict;
  rules: Rules;
  now: number;
}

type Draft = Trouble & { lastsMs?: number };

/** A loop that was over before its events came is still told, after a channel's usual wait. */
const SHORTEST_LOOP_MS = 20 * SECOND;
const CATCH_UP_MS = 10 * SECOND;
const UNKNOWN_RESET_MS = HOUR;
const NEVER_PASSES = new Set(['authentication_failed', 'oauth_org_not_allowed', 'billing_error']);

function causeOfStall(reason: Reason, { id, hostId }: Judged): string {
  const server = reason.code === 'tool_overdue' ? serverNamedIn(reason.tool) : undefined;
  if (server !== undefined) return `server ${server}`;
  if (reason.code !== 'silent' || reason.who === 'subagent') return `session ${id}`;
  return reason.who === 'model' ? 'model' : `start ${hostId}`;
}

function stuck(session: Judged): Draft[] {
  const { status, reason, detailKey } = session.verdict;
  if (status !== 'stuck' || !reason || !('since' in reason)) return [];
  const eventKey = detailKey ?? currentWork(session.state).lastKey;
  return [
    {
      kind: 'stuck',
      cause: causeOfStall(reason, session),
      sign: { code: 'status', reason },
      since: reason.since,
      eventKey,
    },
  ];
}

function looping({ id, state, verdict, rules }: Judged): Draft[] {
  const [streak] = state.symptoms.streaks.filter(({ count }) => count >= rules.looping.calls);
  if (!streak) return [];
  const { tool, callId, count, since, eventKey, isOver } = streak;
  const lastsMs = isOver || !verdict.live ? SHORTEST_LOOP_MS : undefined;
  return [
    { kind: 'looping', cause: `session ${id}`, sign: { code: 'loop', tool, callId, count }, since, eventKey, lastsMs },
  ];
}

function causeOfEnd(reason: Reason): string {
  if (reason.code === 'api_error') return `${reason.code} ${reason.httpStatus ?? reason.error}`;
  if (reason.code === 'error_result') return `${reason.code} ${reason.kind}`;
  return reason.code === 'no_turn' ? `${reason.code} ${reason.fault}` : reason.code;
}

/** A run that takes input is idle after a failed turn, and has not recovered until a later one succeeds. */
function ended({ state, verdict, rules }: Judged): Draft[] {
  const work = currentWork(state);
  const { status: shown, reason, detailKey } = verdict.live ? (work.outcome ?? verdict) : verdict;
  // Nobody was there to see a brake stop the run.
  const status = reason?.code === 'stopped' && reason.by !== 'stop' ? 'failed' : shown;
  if ((status !== 'failed' && status !== 'lost') || !reason) return [];
  return [
    {
      kind: status,
      cause: causeOfEnd(reason),
      isByProject: true,
      sign: { code: 'status', reason },
      since: 'since' in reason ? reason.since : state.progressAt,
      eventKey: detailKey ?? work.lastKey,
      lastsMs: rules[status].closeAfterSeconds * SECOND,
    },
  ];
}

/** A storm's answers vary from one attempt to the next, so all faults of the API itself are one cause. */
function retrying({ state, verdict, source, rules, now }: Judged): Draft[] {
  const { retry } = currentWork(state);
  const { reason } = verdict;
  if (!retry || reason?.code !== 'retry') return [];
  const isHopeless = NEVER_PASSES.has(retry.error ?? '') || retry.httpStatus === 401;
  const dueAt = retry.since + (isHopeless ? 0 : rules.retrying.afterSeconds * SECOND);
  return [
    {
      kind: 'retrying',
      cause: isHopeless ? (retry.error ?? 'authentication_failed') : 'api',
      sign: { code: 'status', reason },
      since: retry.since,
      eventKey: retry.key,
      // What the agent has yet to deliver may show that it passed.
      dueAt: isCaughtUp(source, now) ? dueAt : Math.max(dueAt, now + CATCH_UP_MS),
    },
  ];
}

function denied({ state: { symptoms }, rules }: Judged): Draft[] {
  if (!symptoms.denial) return [];
  const { tools, at, eventKey } = symptoms.denial;
  const lastsMs = rules.denied.closeAfterSeconds * SECOND;
  return [
    {
      kind: 'denied',
      cause: 'denied',
      isByProject: true,
      sign: { code: 'denied', tools },
      since: at,
      eventKey,
      lastsMs,
    },
  ];
}

function limited({ state, rules }: Judged): Draft[] {
  return state.symptoms.windows.flatMap(
    ({ name: window, resetsAt, utilization = 0, blocked, at, eventKey, history }): Draft[] => {
      const lifetime = resetsAt === undefined ? { lastsMs: UNKNOWN_RESET_MS } : { until: resetsAt };
      const common = { cause: causeOfWindow(window, resetsAt), since: at, eventKey, ...lifetime };
      if (history) return [];
      if (blocked && rules.rate_limited.enabled) {
        return [
          {
            ...common,
            kind: 'rate_limited',
            sign: { code: 'status', reason: { code: 'usage_limit', window, resetsAt } },
          },
        ];
      }
      const isNearlyUsed = utilization >= rules.quota.percent / 100;
      return isNearlyUsed ? [{ ...common, kind: 'quota', sign: { code: 'quota', window, resetsAt, utilization } }] : [];
    },
  );
}

/** It says only that this session is unheard. Whether its whole host is, is decided when conditions are gathered. */
function unheard({ verdict, source, rules, now }: Judged): Draft[] {
  const isLost = verdict.reason?.code === 'unheard' || verdict.reason?.code === 'abandoned';
  if (!(verdict.live || isLost) || now - source.heardAt < OFFLINE_AFTER_MS) return [];
  const lastsMs = isLost ? rules.lost.closeAfterSeconds * SECOND : undefined;
  return [{ kind: 'host_offline', cause: 'offline', sign: { code: 'offline' }, since: source.heardAt, lastsMs }];
}

/** A loop or a limit goes on through many events. Anything else that happens again is new. */
function keyOf({ kind, cause, eventKey }: Trouble, hasEnd: boolean): string {
  if (kind === 'looping' || kind === 'rate_limited') return compoundKey(kind, cause);
  return compoundKey(kind, cause, eventKey ?? '', String(hasEnd));
}

/** Unless the limit had reset before we heard of it, its own alert says all. */
function isToldAsLimit({ kind, sign }: SessionTrouble, all: SessionTrouble[]): boolean {
  if (kind !== 'failed' || sign.code !== 'status' || sign.reason.code !== 'usage_limit') return false;
  return all.some((other) => other.kind === 'rate_limited' && other.raisedAt < (other.until ?? 0));
}

/** History raises nothing, and neither does a session that a person is attending. */
export function troublesOf(session: Judged, before: SessionTrouble[]): SessionTrouble[] {
  const { state, now } = session;
  if (!isUnattended(state)) return [];
  const rules = currentWork(state).isHistory
    ? [denied, limited]
    : [stuck, looping, ended, retrying, denied, limited, unheard];
  const known = new Map(before.map((trouble) => [keyOf(trouble, trouble.until != null), trouble]));
  const troubles = rules
    .flatMap((rule) => rule(session))
    .map(({ lastsMs, ...trouble }): SessionTrouble => {
      const raisedAt = known.get(keyOf(trouble, lastsMs !== undefined))?.raisedAt ?? now;
      return { ...trouble, raisedAt, until: lastsMs === undefined ? trouble.until : raisedAt + lastsMs };
    });
  return troubles.filter((trouble) => !isToldAsLimit(trouble, troubles));
}
