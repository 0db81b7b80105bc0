import { OFFLINE_AFTER_MS } from '@/lib/hosts/presence';
import type { WaitKind } from '@/lib/wire/waits';
import { currentWork, type SessionState } from '../fold/state';
import { mainReport, subjectOf, type WaitReport } from '../fold/waits';
import type { Reason } from './reason';

export interface OpenWait {
  /** This is the key of the event that reported it. */
  id: string;
  kind: WaitKind;
  tool?: string;
  since: number;
  observerId?: string;
  isAnswerable?: boolean;
  isPartial?: boolean;
  isUnattended?: boolean;
}

declare module '@/db/json' {
  interface JsonTypes {
    openWaits: OpenWait[];
  }
}

/** Says when each of the session's observers was last heard. */
export type ObserversHeardAt = Map<string, number>;

export interface Waiting {
  status: 'waiting';
  reason: Reason;
  detailKey?: string;
  openWaits: OpenWait[];
  live: true;
  reviewAt?: number;
}

export const observersOf = ({ waits }: SessionState): string[] =>
  waits?.reports.flatMap(({ observerId }) => observerId ?? []) ?? [];

/** A hook that is killed reports no end, so its report expires when its heartbeats stop. */
function expiryOf({ observerId }: WaitReport, heardAt: ObserversHeardAt | undefined, now: number): number {
  if (observerId === undefined) return Number.POSITIVE_INFINITY;
  return (heardAt?.get(observerId) ?? now) + OFFLINE_AFTER_MS;
}

/** Returns undefined unless the session is waiting for a person. */
export function waitingStatus(
  state: SessionState,
  heardAt: ObserversHeardAt | undefined,
  now: number,
): Waiting | undefined {
  const reports = state.waits?.reports.filter((report) => now < expiryOf(report, heardAt, now)) ?? [];
  const main = mainReport(reports);
  if (!main) return undefined;
  const { calls } = currentWork(state);
  const openWaits = [main, ...reports.filter((report) => report !== main)].map((report): OpenWait => {
    const { key, since, observerId, isAnswerable, isPartial, isUnattended } = report;
    const { kind, tool } = subjectOf(report, calls);
    return {
      id: key,
      kind,
      tool,
      since,
      observerId,
      isAnswerable: isAnswerable && observerId !== undefined,
      isPartial,
      isUnattended,
    };
  });
  const { kind, tool, call } = subjectOf(main, calls);
  const expiresAt = Math.min(...reports.map((report) => expiryOf(report, heardAt, now)));
  return {
    status: 'waiting',
    reason: { code: 'waiting', kind, tool, since: main.since, callId: main.tool ? main.id : call?.id },
    detailKey: main.tool ? main.key : call?.key,
    openWaits,
    live: true,
    reviewAt: Number.isFinite(expiresAt) ? expiresAt : undefined,
  };
}
