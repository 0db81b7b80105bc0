import type { Meta } from '@/lib/wire/meta';

/** An MCP server that an `init` reported as failed or misconfigured. */
export interface McpFault {
  server: string;
  code: 'mcp_failed' | 'mcp_misconfigured';
  at: number;
  /** `init` is only a snapshot: a later one, or a call that succeeds, shows that the server came up after all. */
  resolved: boolean;
}

const toolPrefix = (server: string): string => `mcp__${server.replace(/[^\w-]/g, '_')}__`;

export function afterInit(faults: McpFault[], init: Extract<Meta, { kind: 'init' }>, at: number): McpFault[] {
  const named = (status: string): string[] =>
    init.mcpServers.filter((server) => server.status === status).map(({ name }) => name);
  const connected = named('connected');
  const broken = new Set([...named('failed'), ...init.mcpErrors]);
  const known = faults.map((fault) => ({
    ...fault,
    resolved: !broken.has(fault.server) && (fault.resolved || connected.includes(fault.server)),
  }));
  const fresh = [...broken]
    .filter((server) => !faults.some((fault) => fault.server === server))
    .map(
      (server): McpFault => ({
        server,
        code: init.mcpErrors.includes(server) ? 'mcp_misconfigured' : 'mcp_failed',
        at,
        resolved: false,
      }),
    );
  return [...known, ...fresh];
}

export function afterSuccessfulCalls(faults: McpFault[], toolNames: string[]): McpFault[] {
  const answered = (fault: McpFault): boolean => toolNames.some((name) => name.startsWith(toolPrefix(fault.server)));
  return faults.some(answered)
    ? faults.map((fault) => (answered(fault) ? { ...fault, resolved: true } : fault))
    : faults;
}
