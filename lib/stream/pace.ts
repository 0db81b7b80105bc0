import { user } from './messages/user';
import { fields, type Message } from './raw';

/** Heartbeats do not count, because a hung tool sends them too. */
export const showsProgress = ({ type, heartbeat }: Message): boolean =>
  type !== 'keep_alive' && !(type === 'tool_progress' && heartbeat === true);

export const isInit = ({ type, subtype }: Message): boolean => type === 'system' && subtype === 'init';

/** Returns whether the CLI is in a turn after this message, or undefined if the message does not show it. */
export function isAtWorkAfter(message: Message): boolean | undefined {
  if (message.type === 'result') return false;
  // A transcript has no results, so there the model's last reply or tool result ends the turn.
  if ('sessionId' in message && (fields(message.message).stop_reason === 'end_turn' || message.toolEndsTurn === true))
    return false;
  return message.type === 'assistant' || isInit(message) ? true : undefined;
}

/** Returns the time of the wake-up that this message schedules, or 0 if it cancels one. */
export function wakeUpIn(message: Message): number | undefined {
  const meta = message.type === 'user' ? user(message).meta : undefined;
  return meta?.kind === 'user' ? meta.results[0]?.wakesAt : undefined;
}
