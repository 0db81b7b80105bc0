import { count, fields, type Message, name, text } from '../raw';
import { blocksOf, textOf } from './blocks';
import { closingOf } from './closing';
import { commandEnding } from './ending';
import type { Translation } from './translation';
import { usageOf } from './usage';

export function assistant(row: Message): Translation {
  const message = fields(row.message);
  const blocks = blocksOf(message.content);
  const synthetic = message.model === '<synthetic>';
  const calls = blocks.flatMap((block) => {
    const id = block.type === 'tool_use' && name(block.id);
    return id ? [{ id, name: name(block.name) ?? 'unknown', input: block.input }] : [];
  });
  // Old releases mark a failed request by its wording alone.
  const failed = row.isApiErrorMessage === true || (synthetic && /^API Error\b/.test(textOf(blocks) ?? ''));

  return {
    meta: {
      kind: 'assistant',
      messageId: synthetic ? undefined : name(message.id ?? row.request_id ?? row.requestId ?? row.uuid),
      model: synthetic ? undefined : name(message.model),
      usage: synthetic ? undefined : usageOf(message.usage),
      calls: calls.map(({ id, name, input }) => ({ id, name, timeoutMs: count(fields(input).timeout) })),
      stopReason: name(message.stop_reason),
      synthetic: synthetic || undefined,
      error: name(row.error) ?? (failed ? 'unknown' : undefined),
      httpStatus: count(row.api_error_status ?? row.apiErrorStatus),
      requestedModel: row.requestedModel === message.model ? undefined : name(row.requestedModel),
      closing: synthetic || calls.length > 0 ? undefined : closingOf(textOf(blocks)),
      ending: synthetic ? commandEnding(row, text(row.local_command_source)) : undefined,
    },
    content: {
      text: textOf(blocks),
      thinking: text(blocks.flatMap((block) => text(block.thinking) ?? []).join('\n')),
      inputs: calls.length > 0 ? calls.map(({ id, input }) => ({ id, input: input ?? {} })) : undefined,
    },
  };
}
