// Decides which commands a run accepts.
import { and, eq } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { commands } from '@/db/schema/commands';
import type { sources } from '@/db/schema/hosts';
import { isObserver, isOneCommand } from '@/lib/events/capabilities';
import { COMMAND_TYPES, type CommandType } from '@/lib/wire/control';

type Run = Pick<typeof sources.$inferSelect, 'id' | 'kind' | 'controlHash' | 'takesInput' | 'ended' | 'lastSessionId'>;

/**
 * Returns the later session that the run's command has moved to, after `/clear` or when a script calls the CLI again.
 */
export const continuedIn = (run: Run, sessionId: string): string | null =>
  isOneCommand(run) && run.lastSessionId !== sessionId ? run.lastSessionId : null;

/** A hook has a secret too, but only to fetch the answer to its request. */
const allowsControl = (run: Run): boolean => run.controlHash !== null && !isObserver(run);

/** The agent checks commands too, but only the server knows which session the user meant. */
export async function allowedCommands(db: Db, run: Run, sessionId: string): Promise<CommandType[]> {
  if (!allowsControl(run) || run.ended || continuedIn(run, sessionId)) return [];
  const isOpen =
    run.takesInput &&
    (await db.$count(commands, and(eq(commands.sourceId, run.id), eq(commands.outcome, 'input_closed')))) === 0;
  return isOpen ? [...COMMAND_TYPES] : ['stop'];
}

export function explainRefusal(run: Run, sessionId: string): string {
  if (!allowsControl(run)) return 'This run was not started with `runvigil run --allow-control`.';
  if (run.ended) return 'This run has ended.';
  const next = continuedIn(run, sessionId);
  if (next) return `This run has gone on in the session ${next}.`;
  return `This run can only be stopped: ${run.takesInput ? 'its input is closed' : 'its command has no `--input-format stream-json`'}.`;
}
