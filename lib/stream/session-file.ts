// Each CLI process keeps a file `sessions/PID.json` beside its transcripts. The format is undocumented, so a file that
// does not look as expected says nothing. Its other fields, such as the session's name, are content and are not read.
import type { WaitKind } from '@/lib/wire/waits';
import { isUnattendedEntrypoint } from './messages/envelope';
import { epochMs, fields, name, parseJson, text } from './raw';

export interface SessionFile {
  sessionId: string;
  startedAt?: number;
  /** On Linux this is the process's start time in clock ticks, which tells it from a later one with its id. */
  processStart?: string;
  /** This names the machine and the container in which the process's id is valid. */
  pidDomain?: string;
  /** It is set while the CLI shows a prompt. */
  waitsFor?: WaitKind;
  statusAt?: number;
  isUnattended?: boolean;
}

const PROMPTS = new Map<unknown, WaitKind>([
  ['permission prompt', 'permission'],
  ['input needed', 'question'],
]);

export function readSessionFile(json: string): SessionFile | undefined {
  const given = fields(parseJson(json));
  const sessionId = name(given.sessionId);
  // The id is checked because it becomes part of a path.
  if (!sessionId || !/^[\w-]+$/.test(sessionId)) return undefined;
  return {
    sessionId,
    startedAt: epochMs(given.startedAt),
    processStart: text(given.procStart),
    pidDomain: text(given.pidDomain),
    waitsFor: given.status === 'waiting' ? PROMPTS.get(given.waitingFor) : undefined,
    statusAt: epochMs(given.statusUpdatedAt),
    isUnattended: isUnattendedEntrypoint(text(given.entrypoint)),
  };
}
