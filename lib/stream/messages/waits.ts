import type { Message } from '../raw';
import { readStreamRequest, settledRequestIn, type ToolRequest, waitKindOf } from '../requests';
import type { Translation } from './translation';

export function requestWait(id: string, { tool, input, callId }: ToolRequest, isAnswerable?: true): Translation {
  return {
    meta: { kind: 'wait', id, waitsFor: waitKindOf(tool), tool, callId, isAnswerable },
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

export function sessionState({ state }: Message): Translation {
  return {
    meta:
      state === 'requires_action'
        ? { kind: 'wait', waitsFor: 'permission' }
        : { kind: 'wait_end', outcome: 'elsewhere' },
  };
}
