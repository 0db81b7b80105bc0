// The CLI reports some bad endings as a success, and a transcript has no result at all. These read the other signs.
import { fields, type Message, name, text } from '../raw';

const PROMPT_ENDINGS = new Map([
  ['blocked_by_hook', 'prompt_blocked'],
  ['stopped_by_hook', 'hook_stopped'],
]);

const ATTACHMENT_ENDINGS = new Map<unknown, string>([
  ['hook_stopped_continuation', 'hook_stopped'],
  ['hook_deferred_tool', 'tool_deferred'],
  ['max_turns_reached', 'max_turns'],
]);

/** A command that simply ran has no outcome at all, so any other kind is passed on by name. */
const FAILED_COMMAND = /^(?:failed|unknown|cancelled|unavailable)/;

const UNKNOWN_COMMAND = /^Unknown (?:slash command|command|skill): /;

/** A kind that we do not know is passed on by name, so that the server can show it. */
function promptEnding(value: unknown): string | undefined {
  const kind = name(fields(value).kind);
  return kind && (PROMPT_ENDINGS.get(kind) ?? name(`prompt_${kind}`));
}

/** Reads how a slash command that the CLI runs by itself ended. Older releases show it only in the output's tag. */
export function commandEnding(message: Message, output = ''): string | undefined {
  const kind = name(fields(message.local_command_outcome ?? message.commandOutcome).kind);
  if (kind && !FAILED_COMMAND.test(kind)) return name(`command_${kind}`);
  if (kind || output.startsWith('<local-command-stderr>') || UNKNOWN_COMMAND.test(output)) return 'command_failed';
  return output.startsWith('<local-command-stdout>') ? 'command_done' : undefined;
}

export const noticeEnding = (message: Message): string | undefined =>
  promptEnding(message.prompt_submit_outcome ?? fields(message.promptSubmitEnding).ending);

export const attachmentEnding = (row: Message): string | undefined =>
  ATTACHMENT_ENDINGS.get(fields(row.attachment).type);

/** The call that delivers `--json-schema` output ends the turn. Older releases do not mark it. */
export const toolEnding = (row: Message): string | undefined =>
  row.toolEndsTurn === true || row.toolUseResult === 'Structured output provided successfully'
    ? 'completed'
    : undefined;

const STOP_REASON_ENDINGS = new Map([
  ['refusal', 'refusal'],
  ['max_tokens', 'answer_cut'],
  ['model_context_window_exceeded', 'blocking_limit'],
]);

/** Returns the ending of a turn whose last response stopped for this reason, if that is a bad one. */
export const endingOfStopReason = (stopReason = ''): string | undefined => STOP_REASON_ENDINGS.get(stopReason);

export function resultEnding(message: Message): string | undefined {
  const answer = text(message.result)?.trim();
  const refused = promptEnding(message.prompt_ending) ?? commandEnding(message, message.num_turns === 0 ? answer : '');
  if (refused) return refused;
  const stopped = endingOfStopReason(text(message.stop_reason));
  if (stopped) return stopped;
  return message.stop_reason === 'tool_use' && !answer && message.structured_output == null ? 'no_answer' : undefined;
}
