import type { Message } from './raw';

/** A hung tool sends heartbeats too. */
export const showsProgress = ({ type, heartbeat }: Message): boolean =>
  type !== 'keep_alive' && !(type === 'tool_progress' && heartbeat === true);

/** Whether the CLI is at work after this message, where the message tells. */
export function isAtWorkAfter({ type, subtype }: Message): boolean | undefined {
  if (type === 'result') return false;
  return type === 'assistant' || (type === 'system' && subtype === 'init') ? true : undefined;
}
