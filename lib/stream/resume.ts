import { shellQuote } from '@/lib/wire/shell';

/** Returns a command to paste into a shell. Without an id it starts a new session. */
export function claudeCommand(folder: string | undefined, sessionId?: string): string {
  const resume =
    sessionId === undefined ? '' : ` --resume${sessionId.startsWith('-') ? '=' : ' '}${shellQuote(sessionId)}`;
  return `${folder ? `cd ${shellQuote(folder)} && ` : ''}claude${resume}`;
}
