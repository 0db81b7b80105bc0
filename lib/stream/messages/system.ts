import { count, type Fields, fields, list, type Message, name, names, text } from '../raw';
import { commandEnding, noticeEnding } from './ending';
import { init } from './init';
import { retry } from './limits';
import { PROGRESS, type Translation } from './translation';
import { sessionState } from './waits';

const FINISHED_TASK = new Set(['completed', 'failed', 'killed', 'stopped']);

function ambientIdsOf(tasks: Fields[]): string[] | undefined {
  const ids = names(
    tasks.flatMap((entry) => (entry.ambient === true || entry.skip_transcript === true ? entry.task_id : [])),
  );
  return ids.length > 0 ? ids : undefined;
}

function task(message: Message, change: 'started' | 'ended'): Translation {
  return {
    meta: {
      kind: 'task',
      change,
      taskIds: names([message.task_id]),
      callId: name(message.tool_use_id),
      isSubagent: /agent|workflow/.test(text(message.task_type) ?? '') || undefined,
      ambientIds: ambientIdsOf([message]),
    },
  };
}

function compaction(message: Message): Translation {
  const facts = fields(message.compact_metadata ?? message.compactMetadata);
  return {
    meta: {
      kind: 'compaction',
      trigger: name(facts.trigger),
      before: count(facts.pre_tokens ?? facts.preTokens),
      after: count(facts.post_tokens ?? facts.postTokens),
    },
  };
}

function hook(message: Message): Translation {
  const outcome = message.subtype === 'hook_response' ? (name(message.outcome) ?? 'finished') : undefined;
  return {
    meta: { kind: 'hook', name: name(message.hook_name) ?? 'unknown', outcome },
    content: { text: text(message.stderr) ?? text(message.output) },
  };
}

export function notice(message: Message): Translation {
  return {
    meta: { kind: 'notice', name: name(message.subtype) ?? message.type, ending: noticeEnding(message) },
    content: { text: text(message.content) ?? text(message.text) },
  };
}

function localCommand(row: Message): Translation | null {
  const output = text(row.content);
  const ending = commandEnding(row, output);
  if (!ending) return null;
  return {
    meta: { kind: 'notice', name: 'local_command', ending },
    content: { text: text(output?.replace(/<\/?local-command-\w+>/g, '')) },
  };
}

/** Gives null for a message that is understood and says nothing to a monitor, undefined for an unknown one. */
export function system(message: Message): Translation | null | undefined {
  switch (message.subtype) {
    case 'init':
      return init(message);
    case 'api_retry':
    case 'api_error':
      return retry(message);
    case 'task_started':
      return task(message, 'started');
    case 'task_notification':
      return task(message, 'ended');
    case 'task_updated':
      return FINISHED_TASK.has(text(fields(message.patch).status) ?? '') ? task(message, 'ended') : null;
    case 'background_tasks_changed': {
      const tasks = list(message.tasks).map(fields);
      const taskIds = names(tasks.map((entry) => entry.task_id));
      return { meta: { kind: 'task', change: 'listed', taskIds, ambientIds: ambientIdsOf(tasks) } };
    }
    case 'compact_boundary':
      return compaction(message);
    case 'permission_denied':
      return {
        meta: { kind: 'denial', tool: name(message.tool_name) ?? 'unknown', callId: name(message.tool_use_id) },
      };
    case 'hook_started':
    case 'hook_response':
      return hook(message);
    case 'informational':
    case 'notification':
    case 'local_command_output':
    case 'model_fallback':
    case 'model_refusal_fallback':
    case 'model_refusal_no_fallback':
    case 'session_writes_lost':
      return notice(message);
    case 'local_command':
      return localCommand(message);
    case 'session_state_changed':
      return sessionState(message);
    case 'thinking_tokens':
    case 'task_progress':
      return PROGRESS;
    case 'status':
      return message.status === 'compacting' ? PROGRESS : null;
    case 'commands_changed':
    case 'hook_progress':
    case 'post_turn_summary':
    case 'stop_hook_summary':
    case 'turn_duration':
      return null;
    default:
      return undefined;
  }
}
