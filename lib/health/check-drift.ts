import { type Init, isMcpTool, type ServerState, serverOfTool, statesIn } from './servers';
import { type DetectedFault, found, type Setup, stateOf } from './setup';

export const BASELINE_SESSIONS = 10;
const FEWEST_SESSIONS = 3;
export const USUAL_SHARE = 0.8;

/** These tools appear only with MCP servers, whose loss has a finding of its own. */
const FOLLOWS_SERVERS = /^ToolSearch$|^[A-Z]\w*Mcp/;

function usual(lists: string[][]): string[] {
  if (lists.length < FEWEST_SESSIONS) return [];
  const counts = new Map<string, number>();
  for (const list of lists) for (const name of new Set(list)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].flatMap(([name, count]) => (count >= USUAL_SHARE * lists.length ? name : []));
}

/** Returns the names that the project usually has, and those that this session had in an earlier turn. */
function expected(setup: Setup, baseline: Init[], namesIn: (init: Init) => string[] | undefined): string[] {
  const listsOf = (inits: Init[]): string[][] => inits.map(namesIn).filter((list) => list !== undefined);
  return [...new Set([...usual(listsOf(baseline)), ...listsOf(setup.inits.slice(0, -1)).flat()])];
}

const serversThatAre =
  (...states: ServerState[]) =>
  (init: Init): string[] =>
    [...statesIn(init)].flatMap(([name, state]) => (states.includes(state) ? name : []));

/**
 * A server that always needs a sign-in, or is usually still pending at `init`, does not count as drift when it needs
 * one.
 */
function serversGone(setup: Setup, baseline: Init[]): string[] {
  return [
    ...expected(setup, baseline, serversThatAre('connected', 'pending')).filter(
      (name) => stateOf(setup, name) === 'missing',
    ),
    ...expected(setup, baseline, serversThatAre('connected')).filter((name) =>
      ['needs_auth', 'disabled'].includes(stateOf(setup, name)),
    ),
  ];
}

/** Only sessions that match in these are compared, because the CLI's built-in tools depend on each of them. */
const isAlike = (a: Init, b: Init): boolean =>
  a.version === b.version &&
  a.model === b.model &&
  a.permissionMode === b.permissionMode &&
  a.keySource === b.keySource;

function toolsGone(setup: Setup, baseline: Init[]): string[] {
  const { latest } = setup;
  const builtIn = expected(setup, baseline, (init) =>
    isAlike(init, latest) ? init.tools.filter((tool) => !isMcpTool(tool) && !FOLLOWS_SERVERS.test(tool)) : undefined,
  );
  const connected = serversThatAre('connected');
  const ofServers = connected(latest).flatMap((server) =>
    expected(setup, baseline, (init) => {
      const listed = init.mcpServers.map(({ name }) => name);
      return connected(init).includes(server)
        ? init.tools.filter((tool) => serverOfTool(tool, listed) === server)
        : undefined;
    }),
  );
  const present = new Set(latest.tools);
  return [...builtIn, ...ofServers].filter((tool) => !present.has(tool));
}

/** `baseline` holds the last `init` of the project's sessions before this one. */
export function checkDrift(setup: Setup, baseline: Init[]): DetectedFault[] {
  return [
    ...serversGone(setup, baseline).map((subject) => found({ code: 'server_gone', subject }, setup.latest)),
    ...toolsGone(setup, baseline).map((subject) => found({ code: 'tool_gone', subject }, setup.latest)),
  ];
}
