import { fields, list, type Message, name, names, text } from '../raw';
import type { Translation } from './translation';

/** Lists of plugins and errors hold plain names in some releases and objects in others. */
function namesIn(value: unknown): string[] {
  return names(list(value).map((item) => fields(item).name ?? fields(item).plugin ?? item));
}

export function init(message: Message): Translation {
  return {
    meta: {
      kind: 'init',
      model: name(message.model),
      version: name(message.claude_code_version),
      permissionMode: name(message.permissionMode),
      keySource: name(message.apiKeySource),
      tools: namesIn(message.tools),
      mcpServers: list(message.mcp_servers)
        .map(fields)
        .map((server) => ({ name: name(server.name) ?? 'unknown', status: name(server.status) ?? 'unknown' })),
      mcpErrors: namesIn(message.mcp_server_errors),
      plugins: namesIn(message.plugins),
      pluginErrors: namesIn(message.plugin_errors),
    },
    content: { cwd: text(message.cwd) },
  };
}
