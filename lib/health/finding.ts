import { asInToolNames, serverNamedIn } from './servers';

/** Each code has the `check` that the API gives it, and its sentence. `expected` is what the policy asks for. */
const CODES = {
  server_failed: ['mcp', (name) => `MCP server ${name} failed to connect, so its tools are missing`],
  server_misconfigured: ['mcp', (name) => `MCP server ${name} has an invalid configuration, so its tools are missing`],
  server_closed: ['mcp', (name) => `MCP server ${name} closed its connection during the run`],
  server_recovered: ['mcp', (name) => `MCP server ${name} failed, and came up later`],
  server_pending: ['mcp_status', (name) => `MCP server ${name} was pending and was never used, so it may not work`],
  server_needs_auth: ['mcp_status', (name) => `MCP server ${name} needs a sign-in, so its tools are missing`],
  plugin_failed: ['plugin', (name) => `Plugin ${name} failed to load`],
  server_required: ['policy', (name) => `MCP server ${name} is required, and is not connected`],
  tool_required: ['policy', (name) => `Tool \`${name}\` is required, and is missing`],
  tool_forbidden: ['policy', (name) => `Tool \`${name}\` is forbidden, and is available`],
  mode_forbidden: [
    'policy',
    (name, expected) => `Permission mode ${name} is not allowed; the policy allows ${expected}`,
  ],
  model_forbidden: ['policy', (name, expected) => `Model ${name} is not allowed; the policy allows ${expected}`],
  key_source_forbidden: [
    'policy',
    (name, expected) => `Key source ${name} is not allowed; the policy allows ${expected}`,
  ],
  version_forbidden: [
    'policy',
    (name, expected) => `CLI version ${name} is not allowed; the policy asks for ${expected}`,
  ],
  server_gone: ['drift', (name) => `MCP server ${name} is usually connected in this project, and now is not`],
  server_removed: ['drift', (name) => `MCP server ${name} was removed on purpose`],
  tool_gone: ['drift', (name) => `Tool \`${name}\` is usually there in this project, and now is missing`],
} satisfies Record<string, [string, (subject: string, expected: string) => string]>;

export type FindingCode = keyof typeof CODES;

/** A fault holds only names, and no session content. */
export interface Fault {
  code: FindingCode;
  subject: string;
  expected?: string | null;
}

const NOTES: FindingCode[] = ['server_recovered', 'server_pending', 'server_needs_auth', 'server_removed'];

export const isNote = ({ code }: Fault): boolean => NOTES.includes(code);

export const checkOf = ({ code }: Fault): string => CODES[code][0];

export const describeFault = ({ code, subject, expected }: Fault): string => CODES[code][1](subject, expected ?? '');

/** Faults with the same cause become one alert. A required server that failed therefore raises one, not two. */
export function causeOf({ code, subject }: Fault): string {
  if (code.startsWith('server_')) return `server ${asInToolNames(subject)}`;
  if (code === 'tool_forbidden') return code;
  if (!code.startsWith('tool_')) return `${code} ${subject}`;
  const server = serverNamedIn(subject);
  return server === undefined ? 'tools' : `server ${server}`;
}
