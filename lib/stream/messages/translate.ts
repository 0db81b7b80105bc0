import { isFields, type Message, name, text } from '../raw';
import { assistant } from './assistant';
import { attachment } from './attachment';
import { rateLimit, retry } from './limits';
import { type OpenResponse, partial } from './partial';
import { result, savedTotal } from './result';
import { notice, system } from './system';
import type { Translation } from './translation';
import { user } from './user';
import { controlMessage } from './waits';

/** These rows are the CLI's internal records, and are dropped. Some of them embed its whole system prompt. */
const INTERNAL_TYPES = new Set([
  'api-request',
  'api-request-blob',
  'api-request-route',
  'api-request-shape',
  'atis-latch',
  'call-started',
  'command_lifecycle',
  'control_response',
  'file-history-snapshot',
  'keep_alive',
  'last-prompt',
  'mode',
  'permission-mode',
  'progress',
  'queue-operation',
  'summary',
  'tools-used',
]);

/** A workflow keeps a journal beside its agents' transcripts. Its rows name a session, but are not its messages. */
const isJournalRow = (row: Message): boolean =>
  row.uuid === undefined && ('inputSha256' in row || ('key' in row && 'agentId' in row));

function known(message: Message, open: OpenResponse | undefined): Translation | null | undefined {
  if (isJournalRow(message)) return null;
  switch (message.type) {
    case 'assistant':
      return assistant(message);
    case 'user':
      return user(message);
    case 'result':
      return result(message);
    case 'system':
      return system(message);
    case 'stream_event':
      return partial(message, open);
    case 'rate_limit_event':
      return rateLimit(message);
    case 'tool_progress':
      // A tool's heartbeat is not progress, because a hung call sends them too.
      return isFields(message.subagent_retry) ? retry(message.subagent_retry) : null;
    case 'control_request':
    case 'control_cancel_request':
      return controlMessage(message);
    case 'conversation_reset':
      return notice(message);
    case 'attachment':
      return attachment(message);
    case 'cost-state':
      return savedTotal(message);
    case 'ai-title':
    case 'custom-title':
      return { meta: { kind: 'title' }, content: { text: text(message.aiTitle ?? message.customTitle) } };
    default:
      return INTERNAL_TYPES.has(message.type) ? null : undefined;
  }
}

/**
 * Returns null for a message of no use to a monitor. An unknown one keeps only its name, as it may hold account
 * details.
 */
export function translate(message: Message, open?: OpenResponse): Translation | null {
  const translation = known(message, open);
  if (translation !== undefined) return translation;
  const type = name([message.type, text(message.subtype)].filter(Boolean).join('/'));
  return { meta: { kind: 'unknown', type: type ?? 'unnamed' } };
}
