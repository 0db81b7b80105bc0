import { COMMAND_TYPES, type CommandType } from '@/lib/wire/control';

interface Run {
  controlHash: string | null;
  takesInput: boolean;
  ended: boolean;
}

/** Only a courtesy to the sender: the agent decides this again for itself. */
export function allowedCommands({ controlHash, takesInput, ended }: Run): CommandType[] {
  if (controlHash === null || ended) return [];
  return takesInput ? [...COMMAND_TYPES] : ['stop'];
}

export function whyNot({ controlHash, ended }: Run): string {
  if (controlHash === null) return 'This run was not started with `runvigil run --allow-control`.';
  return ended
    ? 'This run has ended.'
    : 'This run can only be stopped: its command has no `--input-format stream-json`.';
}
