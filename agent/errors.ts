import { withOwnCommand } from './host/self';

/** A fault that the user can mend, with a message that is complete as one line. */
export class UserError extends Error {}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message || codeOf(error) || error.name : String(error);

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export function warn(message: string): void {
  // File names and a server's answers are other people's text, and must not drive the terminal.
  process.stderr.write(`runvigil: ${withOwnCommand(message).replace(/\p{Cc}/gu, ' ')}\n`);
}

/** A warner that says each thing once, however often a retry loop meets it. */
export function warnOnce(): (message: string) => void {
  const said = new Set<string>();
  return (message) => {
    if (!said.has(message)) warn(message);
    said.add(message);
  };
}
