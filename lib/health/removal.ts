// A person can accept that a host's runs of a project no longer have an MCP server. That holds until the server returns.
import type { Settings } from '@/lib/settings/settings';
import type { ServerStatus } from './fold';
import { matchesGlob } from './glob';
import type { Policy } from './policy';
import { isBroken, isUsable, type ServerPlace, type ServerState } from './servers';
import type { DetectedFault } from './setup';

export interface Removal {
  /** When the host lost the server. */
  since: number;
  acceptedAt: number;
  /** A removal is kept after the server has returned, because it still explains the sessions in between. */
  returnedAt?: number;
}

/** Removals are a setting of their project, so that they follow it when it is renamed. */
export const REMOVALS = 'removed servers';

declare module '@/lib/settings/settings' {
  interface SettingTypes {
    [REMOVALS]: Record<string, Removal>;
  }
}

export const removalKey = ({ server, host }: ServerPlace): string => JSON.stringify([server, host]);

export const removalOf = (settings: Settings, place: ServerPlace): Removal | undefined =>
  settings.own(REMOVALS, place.project)[removalKey(place)];

/** Returns the removal unless the server has returned since. */
export function activeRemoval(settings: Settings, place: ServerPlace): Removal | undefined {
  const removal = removalOf(settings, place);
  return removal?.returnedAt === undefined ? removal : undefined;
}

/** A server that the CLI tries to start is configured again, even if it fails. */
export const hasReturned = ({ acceptedAt }: Removal, { state, at }: ServerStatus): boolean =>
  at > acceptedAt && (isUsable(state) || isBroken(state));

/** Only an admin can lift the policy. A glob does not require a server that is unlisted, because another may meet it. */
export const isRequired = ({ requiredServers = [] }: Policy, server: string, state: ServerState): boolean =>
  requiredServers.some((glob) => glob === server || (state !== 'missing' && matchesGlob(glob, server)));

/** Turns the finding that a server is gone into a note, if its removal covers that time. */
export function withRemoval(fault: DetectedFault, removal: Removal | undefined): DetectedFault {
  const isCovered = removal && fault.at >= removal.since && fault.at < (removal.returnedAt ?? Infinity);
  return fault.code === 'server_gone' && isCovered ? { ...fault, code: 'server_removed' } : fault;
}
