import type { MetaOf } from '@/lib/wire/meta';

/** `missing` is no word of the CLI's: the server is required or usual, and `init` does not list it. */
export type ServerState =
  'connected' | 'pending' | 'needs_auth' | 'disabled' | 'failed' | 'misconfigured' | 'closed' | 'missing';

export type Init = MetaOf<'init'>;

const BROKEN_STATES: ServerState[] = ['failed', 'misconfigured', 'closed'];

export const isBroken = (state: ServerState | undefined): boolean =>
  state !== undefined && BROKEN_STATES.includes(state);

const REPORTED = new Map<string, ServerState>([
  ['connected', 'connected'],
  ['needs-auth', 'needs_auth'],
  ['disabled', 'disabled'],
  ['failed', 'failed'],
]);

/** A status that we do not know proves as little as `pending` does. */
export function statesIn({ mcpServers, mcpErrors }: Init): Map<string, ServerState> {
  return new Map([
    ...mcpServers.map(({ name, status }) => [name, REPORTED.get(status) ?? 'pending'] as const),
    ...mcpErrors.map((name) => [name, 'misconfigured'] as const),
  ]);
}

export const isMcpTool = (tool: string): boolean => tool.startsWith('mcp__');

export const asInToolNames = (server: string): string => server.replace(/[^\w-]/g, '_');

export const prefixOf = (server: string): string => `mcp__${asInToolNames(server)}__`;

/** A server's name may itself hold `__`, so the longest that fits is the one. */
export function serverOfTool(tool: string, servers: Iterable<string>): string | undefined {
  if (!isMcpTool(tool)) return undefined;
  return [...servers].filter((server) => tool.startsWith(prefixOf(server))).sort((a, b) => b.length - a.length)[0];
}

/** As the tool's own name spells it. */
export const serverNamedIn = (tool: string): string | undefined => /^mcp__(.+?)__/.exec(tool)?.[1];
