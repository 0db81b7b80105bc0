// Tracks a session's setup. `init` is only a snapshot, so later calls to an MCP server override what it said.
import { createHash } from 'node:crypto';
import type { SessionEvent } from '@/lib/events/event';
import type { MetaOf } from '@/lib/wire/meta';
import { type Init, isBroken, type ServerState, serverNamedIn, serverOfTool, statesIn } from './servers';

/** Points to the event that is the evidence for something. */
export interface EventRef {
  eventKey: string;
  at: number;
  history?: boolean;
}

export interface ServerStatus extends EventRef {
  name: string;
  state: ServerState;
  run: number;
  wasBroken?: boolean;
}

export interface SessionHealth {
  /** Each `init` that differs from the one before, oldest first. Their lists are too long to keep here. */
  inits: (EventRef & { hash: string })[];
  servers: ServerStatus[];
  /** What the transcript has shown, until there is an `init`. */
  transcript?: TranscriptHealth;
}

export interface TranscriptHealth {
  /** Each prompt whose version or mode differs from the one before, oldest first. */
  prompts: (EventRef & { version?: string; permissionMode?: string })[];
  servers: ServerStatus[];
  isUnattended?: boolean;
}

export const NO_HEALTH: SessionHealth = { inits: [], servers: [] };

type ToolCall = { id: string; name: string };

export const MAX_INITS = 20;

export const eventRefOf = ({ key, at, history }: SessionEvent): EventRef => ({ eventKey: key, at, history });

export function changed(known: ServerStatus | undefined, next: ServerStatus): ServerStatus {
  if (known?.state === next.state && known.run === next.run) return known;
  return { ...next, wasBroken: known?.wasBroken || isBroken(known?.state) || undefined };
}

/** Later `init` events still list a crashed server as connected, and one with a cached tool list as pending. */
function outlastsInit(known: ServerStatus, reported: ServerState, run: number): boolean {
  if (reported === 'pending') return known.run === run || isBroken(known.state);
  return reported === 'connected' && known.state === 'closed' && known.run === run;
}

function afterInit({ inits, servers }: SessionHealth, event: SessionEvent, init: Init, run: number): SessionHealth {
  const hash = createHash('sha1')
    .update(JSON.stringify([run, init.model, init.version, init.permissionMode, init.keySource]))
    .update(JSON.stringify([init.tools, [...statesIn(init)], init.plugins, init.pluginErrors]))
    .digest('base64url');
  return {
    inits: inits.at(-1)?.hash === hash ? inits : [...inits, { ...eventRefOf(event), hash }].slice(-MAX_INITS),
    servers: [...statesIn(init)].map(([name, state]) => {
      const known = servers.find((server) => server.name === name);
      return known && outlastsInit(known, state, run)
        ? known
        : changed(known, { ...eventRefOf(event), name, state, run });
    }),
  };
}

function afterResults(
  health: SessionHealth,
  event: SessionEvent,
  { results }: MetaOf<'user'>,
  calls: ToolCall[],
  run: number,
): SessionHealth {
  let { servers } = health;
  for (const { id, isError, cause } of results) {
    const tool = calls.find((call) => call.id === id)?.name ?? '';
    const name =
      serverOfTool(
        tool,
        servers.map((server) => server.name),
      ) ?? serverNamedIn(tool);
    if (name === undefined || (isError && cause !== 'connection_closed')) continue;
    const known = servers.find((server) => server.name === name);
    const next = changed(known, { ...eventRefOf(event), name, state: isError ? 'closed' : 'connected', run });
    servers = known ? servers.map((server) => (server === known ? next : server)) : [...servers, next];
  }
  return { ...health, servers };
}

/** `calls` are those that were open before the event. */
export function foldHealth(health: SessionHealth, event: SessionEvent, calls: ToolCall[], run: number): SessionHealth {
  const { meta } = event;
  if (meta.kind === 'init') return afterInit(health, event, meta, run);
  return meta.kind === 'user' && health.inits.length > 0 ? afterResults(health, event, meta, calls, run) : health;
}
