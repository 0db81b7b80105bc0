import type { MetaOf } from '@/lib/wire/meta';
import { type Message, name } from '../raw';
import { readStreamRequest, settledRequestIn, type ToolRequest, waitKindOf } from '../requests';
import type { Translation } from './translation';

export function requestWait(
  id: string,
  { tool, input, callId }: ToolRequest,
  asker?: Pick<MetaOf<'wait'>, 'isAnswerable' | 'isUnattended'>,
): Translation {
  return {
    meta: { kind: 'wait', id, waitsFor: waitKindOf(tool), tool, callId, ...asker },
    content: { inputs: [{ id, input }] },
  };
}

/** Returns undefined for a control message that has nothing to do with a person. */
export function controlMessage(message: Message): Translation | undefined {
  const request = readStreamRequest(message);
  if (request) return requestWait(request.id, request);
  const id = settledRequestIn(message);
  return id ? { meta: { kind: 'wait_end', id, outcome: 'withdrawn' } } : undefined;
}

/** Returns the id of the call that a message shows to be running. A heartbeat names its call as its parent. */
export const runningCallIn = ({ type, heartbeat, tool_use_id, parent_tool_use_id }: Message): string | undefined =>
  type === 'tool_progress' ? name(heartbeat === true ? parent_tool_use_id : tool_use_id) : undefined;

export function sessionState({ state }: Message): Translation {
  return {
    meta:
      state === 'requires_action'
        ? { kind: 'wait', waitsFor: 'permission' }
        : { kind: 'wait_end', outcome: 'elsewhere' },
  };
}
