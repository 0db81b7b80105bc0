// One offline host is one alert, and says all that can be said of its sessions.

import { SECOND } from '@/lib/base/time';
import { type Moment, OFFLINE_AFTER_MS } from '@/lib/sessions/status/derive';
import type { RulesOf } from '../rules/in-force';
import { NEVER, type Sited, type Trouble } from './condition';

interface Host {
  id: string;
  name: string;
  ephemeral: boolean;
  heardAt: number;
  retiredAt: number | null;
}

export interface TroubledSession {
  id: string;
  project: string;
  live: boolean;
  isProcess: boolean;
  troubles: Trouble[];
  host: Host;
}

/** Time in which the server was not listening does not count, though an alert from before it stays open. */
const dueAtOf = (host: Host, project: string | null, rulesOf: RulesOf, { listeningSince }: Moment): number =>
  Math.max(host.heardAt, listeningSince) + rulesOf(project).host_offline.afterSeconds * SECOND;

export function ofAlwaysOnHost(host: Host, rulesOf: RulesOf, moment: Moment): Sited {
  return {
    kind: 'host_offline',
    cause: 'offline',
    subject: `host ${host.id}`,
    sign: { code: 'offline' },
    since: host.heardAt,
    dueAt: dueAtOf(host, null, rulesOf, moment),
    sessionId: null,
    project: null,
    host: host.name,
  };
}

/** A host that was heard well after the session was is alive, and only that run's agent has gone. */
function fellSilentWith(host: Host, unheard: Trouble, now: number): boolean {
  if (host.ephemeral || host.retiredAt !== null) return false;
  return now - host.heardAt >= OFFLINE_AFTER_MS && host.heardAt - unheard.since < OFFLINE_AFTER_MS;
}

export function withHostsInMind(
  sessions: TroubledSession[],
  knownOffline: Set<string | null>,
  rulesOf: RulesOf,
  moment: Moment,
): { sited: Sited[]; muted: Map<string, number | null> } {
  const { now } = moment;
  const muted = new Map<string, number | null>();
  const sited = sessions.flatMap(({ id, project, live, isProcess, host, troubles }) => {
    const current = troubles.filter(({ until }) => until == null || until > now);
    const unheard = current.find(({ kind }) => kind === 'host_offline');
    const dueAt = dueAtOf(host, project, rulesOf, moment);
    // A run that ended while the server was down took its agent with it, and left the news in the spool.
    const mayHaveEnded = isProcess && host.heardAt < moment.listeningSince && !knownOffline.has(id);
    const wouldFire = rulesOf(project).host_offline.enabled && dueAt < (unheard?.until ?? NEVER) && !mayHaveEnded;
    const isOffline = unheard && wouldFire && fellSilentWith(host, unheard, now);
    const isMuted = unheard && (live || isOffline);
    if (isMuted) muted.set(id, unheard.until ?? null);

    const place = { subject: id, sessionId: id, project, host: host.name };
    return [
      ...current.filter((trouble) => trouble !== unheard).map((trouble) => ({ ...trouble, ...place, isMuted })),
      ...(isOffline ? [{ ...unheard, ...place, dueAt }] : []),
    ];
  });
  return { sited, muted };
}
