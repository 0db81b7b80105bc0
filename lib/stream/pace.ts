import type { Message } from './raw';

/** Heartbeats do not count, because a hung tool sends them too. */
export const showsProgress = ({ type, heartbeat }: Message): boolean =>
  type !== 'keep_alive' && !(type === 'tool_progress' && heartbeat === true);

/** Returns whether the CLI is in a turn after this message, or undefined if the message does not show it. */
export function isAtWorkAfter({ type, subtype }: Message): boolean | undefined {
  if (type === 'result') return false;
  return type === 'assistant' || (type === 'system' && subtype === 'init') ? true : undefined;
}
