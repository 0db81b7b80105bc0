import { and, eq } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { commands } from '@/db/schema/commands';
import { COMMAND_TYPES, type CommandType } from '@/lib/wire/control';

interface Run {
  id: string;
  controlHash: string | null;
  takesInput: boolean;
  ended: boolean;
}

/** Only a courtesy to the sender: the agent decides this again for itself. */
export async function allowedCommands(db: Db, { id, controlHash, takesInput, ended }: Run): Promise<CommandType[]> {
  if (controlHash === null || ended) return [];
  const isOpen =
    takesInput &&
    (await db.$count(commands, and(eq(commands.sourceId, id), eq(commands.outcome, 'input_closed')))) === 0;
  return isOpen ? [...COMMAND_TYPES] : ['stop'];
}

export function whyNot({ controlHash, takesInput, ended }: Run): string {
  if (controlHash === null) return 'This run was not started with `runvigil run --allow-control`.';
  if (ended) return 'This run has ended.';
  return `This run can only be stopped: ${takesInput ? 'its input is closed' : 'its command has no `--input-format stream-json`'}.`;
}
