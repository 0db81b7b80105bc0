// A transcript's attachments hold the CLI's own prompts, so only the few facts below are taken from them.
import { MAX_LIST_LENGTH } from '@/lib/wire/limits';
import { type Fields, fields, list, type Message, name, names, text } from '../raw';
import { attachmentEnding } from './ending';
import type { Translation } from './translation';

const STATUS_LISTS = { pendingMcpServers: 'pending', needsAuthMcpServers: 'needs-auth', failedMcpServers: 'failed' };

/** A server that has connected is not listed, and shows only in the names of its tools. */
function serversIn(delta: Fields): { name: string; status: string }[] {
  const connected = names(list(delta.addedNames)).flatMap((tool) => /^mcp__(.+?)__/.exec(tool)?.[1] ?? []);
  const others = Object.entries(STATUS_LISTS).flatMap(([key, status]) =>
    list(delta[key]).flatMap((server) => {
      const given = name(fields(server).name ?? server);
      return given ? { name: given, status } : [];
    }),
  );
  return [...others, ...[...new Set(connected)].map((server) => ({ name: server, status: 'connected' }))].slice(
    0,
    MAX_LIST_LENGTH,
  );
}

export function attachment(row: Message): Translation | null {
  const given = fields(row.attachment);
  const ending = attachmentEnding(row);
  if (ending) return { meta: { kind: 'notice', name: 'attachment', ending }, content: { text: text(given.message) } };

  const servers = given.type === 'deferred_tools_delta' && !row.isSidechain ? serversIn(given) : [];
  if (servers.length === 0) return null;
  const errors = list(given.failedMcpServers)
    .map(fields)
    .flatMap(({ name, error }) => (text(error) ? `${text(name)}: ${error}` : []));
  return { meta: { kind: 'notice', name: 'mcp_servers', servers }, content: { text: text(errors.join('\n')) } };
}
