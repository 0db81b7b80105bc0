import type { UseMutationResult } from '@tanstack/react-query';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { sessionPath } from '@/lib/base/paths';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import type { CommandType } from '@/lib/wire/control';

/** Without `run`, a command goes to the session's latest run. */
export interface Recipient {
  sessionId: string;
  run?: number;
}

type Request = Recipient & { text?: string; idempotencyKey?: string };

export const latestRunOf = ({ id, runs }: SessionDetail): Recipient => ({ sessionId: id, run: runs.at(-1)?.number });

/** A page that is served without TLS has no `crypto.randomUUID`. */
export const newIdempotencyKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

export function useCommand(type: CommandType, onDone?: () => void): UseMutationResult<unknown, Error, Request> {
  return useAction(
    ({ sessionId, ...body }: Request) => send('POST', `${sessionPath(sessionId)}/commands`, { type, ...body }),
    onDone,
  );
}
