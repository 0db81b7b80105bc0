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
  /** It comes from a transcript, which lists neither every tool nor every server, so nothing can be called missing. */
  isPartial?: boolean;
  /** A person is at the keyboard and sees the fault, so it raises no alert. */
  isAttended?: boolean;
}

export type DetectedFault = Fault & EventRef;

export function found(fault: Fault, { eventKey, at, history }: EventRef): DetectedFault {
  return { ...fault, eventKey, at, history };
}

export function stateOf({ servers }: Setup, name: string): ServerState {
  return servers.find((server) => server.name === name)?.state ?? 'missing';
}
