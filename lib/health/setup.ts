import type { Fault } from './finding';
import type { EventRef, ServerStatus } from './fold';
import type { Init, ServerState } from './servers';

export type SeenInit = Init & EventRef;

/** How one session was set up. */
export interface Setup {
  /** Each `init` that differed from the one before, oldest first. */
  inits: SeenInit[];
  latest: SeenInit;
  servers: ServerStatus[];
}

export type DetectedFault = Fault & EventRef;

export function found(fault: Fault, { eventKey, at, history }: EventRef): DetectedFault {
  return { ...fault, eventKey, at, history };
}

export function stateOf({ servers }: Setup, name: string): ServerState {
  return servers.find((server) => server.name === name)?.state ?? 'missing';
}
