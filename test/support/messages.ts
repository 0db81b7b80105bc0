import { nextUuid } from './ids';

// Small messages in the CLI's format, for cases that no recording shows.

const message = (fields) => ({ session_id: 's1', uuid: nextUuid(), ...fields });

export const usage = ({ input = 10, output = 1, read = 0, write = 0, ...rest } = {}) => ({
  input_tokens: input,
  output_tokens: output,
  cache_read_input_tokens: read,
  cache_creation_input_tokens: write,
  ...rest,
});

export const total = ({ input = 10, output = 1, read = 0, write = 0, costUSD }) => ({
  inputTokens: input,
  outputTokens: output,
  cacheReadInputTokens: read,
  cacheCreationInputTokens: write,
  costUSD,
});

export const system = (subtype, fields) => message({ type: 'system', subtype, ...fields });

export const init = (fields) =>
  system('init', { model: 'claude-opus-5-6', claude_code_version: '2.1.358', cwd: '/srv/acme/api', ...fields });

export const reply = ({
  content = [{ type: 'text', text: 'Done.' }],
  model = 'claude-opus-5-6',
  id = `msg_${nextUuid()}`,
  used,
  stop,
  ...fields
} = {}) =>
  message({
    type: 'assistant',
    message: { id, model, content, usage: usage(used), stop_reason: stop },
    ...fields,
  });

export const call = (id, name, input = {}, fields = {}) =>
  reply({ content: [{ type: 'tool_use', id, name, input }], ...fields });

export const toolResult = (id, content = 'ok', { isError = false, ...fields } = {}) =>
  message({
    type: 'user',
    message: { content: [{ type: 'tool_result', tool_use_id: id, content, is_error: isError }] },
    ...fields,
  });

export const prompt = (text, fields) => message({ type: 'user', message: { content: text }, ...fields });

export const result = (fields) => message({ type: 'result', subtype: 'success', is_error: false, ...fields });

/** With `--include-partial-messages`. */
export const partial = (event, fields) => message({ type: 'stream_event', event, ...fields });

export const typingBegins = (id) => [
  partial({ type: 'message_start', message: { id, model: 'claude-opus-5-6' } }),
  partial({ type: 'content_block_start', content_block: { type: 'text' } }),
];

export const typed = (text) => partial({ type: 'content_block_delta', delta: { type: 'text_delta', text } });

export const canUseTool = (id, tool_name, input, tool_use_id) => ({
  type: 'control_request',
  request_id: id,
  request: { subtype: 'can_use_tool', tool_name, input, tool_use_id },
});

export const sessionState = (state) => system('session_state_changed', { state });

export const hookInput = (session_id, tool_name, tool_input) =>
  JSON.stringify({ hook_event_name: 'PermissionRequest', cwd: '/srv/acme/api', session_id, tool_name, tool_input });

export const savedTotal = (modelUsage) => ({ type: 'cost-state', sessionId: 's1', modelUsage });

export const rateLimit = (info) => message({ type: 'rate_limit_event', rate_limit_info: info });

/** The same message as a row of an on-disk transcript. */
export const row = ({ session_id, ...fields }, entrypoint = 'cli') => ({
  ...fields,
  sessionId: session_id,
  entrypoint,
});

/** The same messages, or transcript rows, in another session. */
export const inSession = (id, messages) =>
  messages.map((one) => ({ ...one, ['sessionId' in one ? 'sessionId' : 'session_id']: id }));
