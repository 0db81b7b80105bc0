import type { MetaOf, ToolResult } from '@/lib/wire/meta';
import { count, epochMs, fields, type Message, name } from '../raw';
import { blocksOf, textOf } from './blocks';
import { commandEnding, toolEnding } from './ending';
import type { Translation } from './translation';

const WRITTEN_BY_CLI =
  /^\s*(?:<(?:command-|local-command-|bash-|task-notification|system-reminder)|Unknown slash command: |Tool loaded\.$)/;

function roleOf(row: Message, text: string): MetaOf<'user'>['role'] {
  if (text.startsWith('[Request interrupted by user')) return 'interruption';
  return row.isMeta || row.isSynthetic || row.isCompactSummary || WRITTEN_BY_CLI.test(text) ? 'note' : 'prompt';
}

/** The cause is read on the host, because the text itself may never be sent. */
function causeOf(errorText: string): ToolResult['cause'] {
  if (errorText.startsWith('PreToolUse:')) return 'hook';
  return errorText.slice(0, 200).includes('Connection closed') ? 'connection_closed' : undefined;
}

const exitCodeOf = (errorText: string): number | undefined => count(Number(/^Exit code (\d+)/.exec(errorText)?.[1]));

export function user(row: Message): Translation {
  const blocks = blocksOf(fields(row.message).content);
  const text = textOf(blocks);
  const { agentId, scheduledFor, stopped } = fields(row.tool_use_result ?? row.toolUseResult);
  const wakesAt = stopped === true && scheduledFor !== undefined ? 0 : epochMs(scheduledFor);
  const results = blocks.flatMap((block) => {
    const id = block.type === 'tool_result' && name(block.tool_use_id);
    return id ? [{ id, isError: block.is_error === true, text: textOf(blocksOf(block.content)) ?? '' }] : [];
  });

  return {
    meta: {
      kind: 'user',
      role: results.length > 0 ? 'results' : roleOf(row, text ?? ''),
      results: results.map(({ id, isError, text }) => ({
        id,
        isError,
        cause: isError ? causeOf(text) : undefined,
        exitCode: isError ? exitCodeOf(text) : undefined,
        agentId: name(agentId),
        wakesAt,
      })),
      mode: name(row.permissionMode),
      isFromTask: (fields(row.origin).kind === 'task-notification' && row.shouldQuery !== false) || undefined,
      ending: results.length > 0 ? toolEnding(row) : commandEnding(row, text),
    },
    content: { text, outputs: results.length > 0 ? results.map(({ id, text }) => ({ id, text })) : undefined },
  };
}
