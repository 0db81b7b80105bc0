import type { MetaOf } from '@/lib/wire/meta';

/** `missing` is our own state, for a server that is required, usual or was listed earlier, and that `init` does not list. */
export const SERVER_STATES = [
  'connected',
  'pending',
  'needs_auth',
  'disabled',
  'failed',
  'misconfigured',
  'closed',
  'missing',
] as const;

export type ServerState = (typeof SERVER_STATES)[number];

/** Names an MCP server as one project's sessions on one host have it. Hosts that share a name count as one. */
export interface ServerPlace {
  server: string;
  project: string;
  host: string;
}

export type Init = MetaOf<'init'>;

const BROKEN_STATES: ServerState[] = ['failed', 'misconfigured', 'closed'];

export const isBroken = (state: ServerState | undefined): boolean =>
  state !== undefined && BROKEN_STATES.includes(state);

/** A pending server may still come up, so it is not counted as lost. */
export const isUsable = (state: ServerState): boolean => state === 'connected' || state === 'pending';

const REPORTED = new Map<string, ServerState>([
  ['connected', 'connected'],
  ['needs-auth', 'needs_auth'],
  ['disabled', 'disabled'],
  ['failed', 'failed'],
]);

/** A status that we do not know is treated as `pending`. */
export function statesIn({ mcpServers, mcpErrors }: Pick<Init, 'mcpServers' | 'mcpErrors'>): Map<string, ServerState> {
  return new Map([
    ...mcpServers.map(({ name, status }) => [name, REPORTED.get(status) ?? 'pending'] as const),
    ...mcpErrors.map((name) => [name, 'misconfigured'] as const),
  ]);
}

export const isMcpTool = (tool: string): boolean => tool.startsWith('mcp__');

export const asInToolNames = (server: string): string => server.replace(/[^\w-]/g, '_');

export const prefixOf = (server: string): string => `mcp__${asInToolNames(server)}__`;

/** A server's name may itself contain `__`, so the longest name that matches wins. */
export function serverOfTool(tool: string, servers: Iterable<string>): string | undefined {
  if (!isMcpTool(tool)) return undefined;
  return [...servers].filter((server) => tool.startsWith(prefixOf(server))).sort((a, b) => b.length - a.length)[0];
}

/** Returns the server's name as it is spelt inside the tool's name. */
export const serverNamedIn = (tool: string): string | undefined => /^mcp__(.+?)__/.exec(tool)?.[1];
