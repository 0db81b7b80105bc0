// An offline host gets one alert. Its sessions are muted meanwhile, because nothing current is known about them.
import { OFFLINE_AFTER_MS, type ServerTime } from '@/lib/hosts/presence';
import { type Condition, type LocatedCondition, NEVER } from '../condition';
import type { RulesOf } from '../config';
import { offlineAlertDueAt } from '../rules/host-offline';

interface Host {
  name: string;
  ephemeral: boolean;
  heardAt: number;
  retiredAt: number | null;
}

export interface SessionWithConditions {
  id: string;
  project: string;
  live: boolean;
  endsWithProcess: boolean;
  conditions: Condition[];
  host: Host;
}

/** Maps each silent session to the time at which we stop waiting for it, or to null if there is no such time. */
export type MutedSessions = Map<string, number | null>;

/** If the host was heard well after the session was, the host is up and only that run's agent has gone. */
function fellSilentWith(host: Host, silence: Condition, now: number): boolean {
  if (host.ephemeral || host.retiredAt !== null) return false;
  return now - host.heardAt >= OFFLINE_AFTER_MS && host.heardAt - silence.since < OFFLINE_AFTER_MS;
}

/** `knownOffline` holds the sessions that are already in an open `host_offline` alert. */
export function muteSilentSessions(
  sessions: SessionWithConditions[],
  knownOffline: Set<string | null>,
  rulesOf: RulesOf,
  time: ServerTime,
): { conditions: LocatedCondition[]; muted: MutedSessions } {
  const { now } = time;
  const muted: MutedSessions = new Map();
  const located = sessions.flatMap(({ id, project, live, endsWithProcess, host, conditions }) => {
    const current = conditions.filter(({ until }) => until == null || until > now);
    const silence = current.find(({ kind }) => kind === 'host_offline');
    const config = rulesOf(project).host_offline;
    const dueAt = offlineAlertDueAt(host.heardAt, config, time);
    // If a run ended while the server was down, its agent exited too and left the last events in the spool.
    const mayHaveEnded = endsWithProcess && host.heardAt < time.listeningSince && !knownOffline.has(id);
    const wouldFire = config.enabled && dueAt < (silence?.until ?? NEVER) && !mayHaveEnded;
    const isOffline = silence && wouldFire && fellSilentWith(host, silence, now);
    const isMuted = silence && (live || isOffline);
    if (isMuted) muted.set(id, silence.until ?? null);

    const location = { subject: id, sessionId: id, project, host: host.name };
    return [
      ...current
        .filter((condition) => condition !== silence)
        .map((condition) => ({ ...condition, ...location, isMuted })),
      ...(isOffline ? [{ ...silence, ...location, dueAt }] : []),
    ];
  });
  return { conditions: located, muted };
}
