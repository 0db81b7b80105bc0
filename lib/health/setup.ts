import type { Fault } from './finding';
import type { Evidence, ServerStatus } from './fold';
import type { Init, ServerState } from './servers';

export type SeenInit = Init & Evidence;

/** How one session was set up. */
export interface Setup {
  /** Each `init` that differed from the one before, oldest first. */
  inits: SeenInit[];
  latest: SeenInit;
  servers: ServerStatus[];
}

export type Found = Fault & Evidence;

export function found(fault: Fault, { eventKey, at, history }: Evidence): Found {
  return { ...fault, eventKey, at, history };
}

export function stateOf({ servers }: Setup, name: string): ServerState {
  return servers.find((server) => server.name === name)?.state ?? 'missing';
}
