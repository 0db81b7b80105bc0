// A transcript has no `init`. It shows only the CLI's version, the permission mode and the state of MCP servers.
import type { SessionEvent } from '@/lib/events/event';
import type { Context } from '@/lib/wire/event';
import { changed, eventRefOf, MAX_INITS, type ServerStatus, type SessionHealth, type TranscriptHealth } from './fold';
import { asInToolNames, statesIn } from './servers';
import type { Setup } from './setup';

function withServers(
  before: ServerStatus[],
  event: SessionEvent,
  reported: { name: string; status: string }[],
): ServerStatus[] {
  let servers = before;
  for (const [name, state] of statesIn({ mcpServers: reported.toReversed(), mcpErrors: [] })) {
    // A connected server is known only by its name as its tools spell it.
    const known = servers.find((server) => asInToolNames(server.name) === asInToolNames(name));
    const next = changed(known, {
      ...eventRefOf(event),
      name: state === 'connected' ? (known?.name ?? name) : name,
      state,
      run: 0,
    });
    servers = [...servers.filter((server) => server !== known), next];
  }
  return servers;
}

/** Call this only while the session has no stream, whose `init` says more. */
export function foldTranscriptHealth(
  health: SessionHealth,
  event: SessionEvent,
  { version, unattended }: Context = {},
): SessionHealth {
  const { meta, subagent } = event;
  const { prompts = [], servers = [] } = health.transcript ?? {};
  if (meta.kind === 'notice' && meta.servers)
    return {
      ...health,
      transcript: { prompts, servers: withServers(servers, event, meta.servers), isUnattended: unattended },
    };
  if (meta.kind !== 'user' || meta.role !== 'prompt' || subagent) return health;
  const last = prompts.at(-1);
  const permissionMode = meta.mode ?? last?.permissionMode;
  if (last?.version === version && last?.permissionMode === permissionMode) return health;
  const latest = [...prompts, { ...eventRefOf(event), version, permissionMode }].slice(-MAX_INITS);
  return { ...health, transcript: { prompts: latest, servers, isUnattended: unattended } };
}

const NOTHING_LISTED = { tools: [], mcpServers: [], mcpErrors: [], plugins: [], pluginErrors: [] };

export function setupFromTranscript({ prompts, servers, isUnattended }: TranscriptHealth): Setup | undefined {
  const seen =
    prompts.length > 0 ? prompts : servers.slice(0, 1).map(({ eventKey, at, history }) => ({ eventKey, at, history }));
  const inits = seen.map((prompt) => ({ kind: 'init' as const, ...NOTHING_LISTED, ...prompt }));
  const latest = inits.at(-1);
  return latest && { inits, latest, servers, isPartial: true, isAttended: !isUnattended };
}
