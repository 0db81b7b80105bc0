import { fields, type Message, name } from '../raw';
import { PROGRESS, type Translation } from './translation';
import { usageOf } from './usage';

/** The response being streamed. Older releases name it only in its first partial message. */
export interface OpenResponse {
  messageId: string;
  model: string;
}

export function responseOpenedBy(message: Message): OpenResponse | undefined {
  const event = fields(message.event);
  if (event.type !== 'message_start') return undefined;
  const messageId = name(fields(event.message).id);
  const model = name(fields(event.message).model);
  return messageId && model ? { messageId, model } : undefined;
}

/** A response's first and last partial messages carry usage; those between only show that it is alive. */
export function partial(message: Message, open: OpenResponse | undefined): Translation {
  const event = fields(message.event);
  const usage = usageOf(event.usage ?? fields(event.message).usage);
  const isOpenOne = open && (name(message.api_message_id) ?? open.messageId) === open.messageId;
  return usage && isOpenOne ? { meta: { kind: 'usage', ...open, usage } } : PROGRESS;
}
