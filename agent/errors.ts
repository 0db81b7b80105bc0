import { withOwnCommand } from './host/self';

/** The user can fix this error, so it is printed as one line with no stack trace. */
export class UserError extends Error {}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message || codeOf(error) || error.name : String(error);

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export function warn(message: string): void {
  // Control characters are removed, because file names and server replies are untrusted and must not drive the
  // terminal.
  process.stderr.write(`runvigil: ${withOwnCommand(message).replace(/\p{Cc}/gu, ' ')}\n`);
}

/** Returns a function that prints each distinct warning once, however often a retry loop meets it. */
export function warnOnce(): (message: string) => void {
  const printed = new Set<string>();
  return (message) => {
    if (!printed.has(message)) warn(message);
    printed.add(message);
  };
}

/** Returns undefined if the read fails, as it does when a process has just ended or belongs to another user. */
export function tryRead<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
