import type { Subagent, WireEvent } from '@/lib/wire/event';
import { isoTime, type Message, name, sessionIdOf, text } from '../raw';

/** The fields that every kind of message may carry. */
export interface Envelope {
  origin: WireEvent['origin'];
  sessionId?: string;
  uuid?: string;
  stamp?: number;
  subagent?: Subagent;
  cwd?: string;
  branch?: string;
  version?: string;
  unattended?: boolean;
}

/** `claude -p` and the SDKs begin with `sdk`. */
const UNATTENDED_ENTRYPOINT = /^sdk|github-action/;

export const isUnattendedEntrypoint = (entrypoint: string | undefined): boolean | undefined =>
  entrypoint === undefined ? undefined : UNATTENDED_ENTRYPOINT.test(entrypoint);

export function envelopeOf(message: Message): Envelope {
  const callId = name(message.parent_tool_use_id);
  const agentId = name(message.agent_id ?? message.agentId);
  return {
    origin: 'sessionId' in message || 'parentUuid' in message ? 'transcript' : 'stream',
    sessionId: sessionIdOf(message),
    uuid: name(message.uuid),
    stamp: isoTime(message.timestamp) ?? isoTime(message.written_at) ?? isoTime(message._audit_timestamp),
    subagent: callId || message.isSidechain === true ? { callId, agentId } : undefined,
    cwd: text(message.cwd),
    branch: name(message.gitBranch),
    version: name(message.version),
    unattended: isUnattendedEntrypoint(text(message.entrypoint)),
  };
}
