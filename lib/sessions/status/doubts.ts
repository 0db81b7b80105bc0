import type { Signs } from '../fold/signs';

/** A sign that a session which succeeded may not have done its work. It changes no status and raises no alert. */
export type Doubt = { eventKey: string } & (
  | { code: 'unknown_ending'; name: string }
  | { code: 'command_failed'; exitCode: number }
  | { code: 'question' }
  | { code: 'gave_up' }
);

declare module '@/db/json' {
  interface JsonTypes {
    doubts: Doubt[];
  }
}

export function doubtsFrom({ hasOutput, failedCommand, closing }: Signs = {}): Doubt[] {
  const doubts: Doubt[] = [];
  if (closing?.name === 'gave_up') doubts.push({ code: 'gave_up', eventKey: closing.eventKey });
  if (closing?.name === 'question' && !hasOutput) doubts.push({ code: 'question', eventKey: closing.eventKey });
  if (failedCommand) doubts.push({ code: 'command_failed', ...failedCommand });
  return doubts;
}

export function describeDoubt(doubt: Doubt): string {
  switch (doubt.code) {
    case 'unknown_ending':
      return `The turn ended with \`${doubt.name.replaceAll('`', "'")}\`, which this version of Runvigil does not know`;
    case 'command_failed':
      return `Its last command failed with exit status ${doubt.exitCode}`;
    case 'question':
      return 'It ended by asking a question, with no edit or commit';
    case 'gave_up':
      return 'Its answer says that it could not do the work';
  }
}
