import { MINUTE, SECOND } from '@/lib/base/time';

interface Loop {
  /** Says what the loop does. It starts a sentence in the log and in the banner. */
  label: string;
  pauseMs: number;
  /** No alert reaches anyone without this loop. */
  isCritical?: boolean;
}

const CATALOG = {
  deadlines: { label: 'Checking deadlines', pauseMs: SECOND, isCritical: true },
  jobs: { label: 'Checking jobs', pauseMs: SECOND },
  alerts: { label: 'Reviewing alerts', pauseMs: SECOND, isCritical: true },
  delivery: { label: 'Sending alerts', pauseMs: SECOND, isCritical: true },
  budgets: { label: 'Checking budgets', pauseMs: 15 * SECOND },
  digests: { label: 'Sending weekly digests', pauseMs: MINUTE },
  reprice: { label: 'Repricing sessions', pauseMs: SECOND },
  rederive: { label: 'Updating old sessions', pauseMs: MINUTE },
  refold: { label: 'Adding late events', pauseMs: SECOND },
  compaction: { label: 'Compacting sessions', pauseMs: 10 * SECOND },
  sizes: { label: 'Measuring the database', pauseMs: MINUTE },
  set_aside: { label: 'Retrying what was set aside', pauseMs: MINUTE },
  retention: { label: 'Dropping old content and events', pauseMs: MINUTE },
  commands: { label: 'Clearing commands', pauseMs: MINUTE },
  sign_ins: { label: 'Clearing old sign-ins', pauseMs: MINUTE },
  database_check: { label: 'Checking the database', pauseMs: SECOND },
  database_upkeep: { label: 'Maintaining the database', pauseMs: 2 * SECOND },
  schema: { label: 'Checking the schema', pauseMs: SECOND },
  records: { label: 'Recording the loops’ progress', pauseMs: 5 * SECOND },
} satisfies Record<string, Loop>;

export type LoopName = keyof typeof CATALOG;

/** Every background loop. One that is listed here and never succeeds is reported as late. */
export const LOOPS: Record<LoopName, Loop> = CATALOG;

export const LOOP_NAMES = Object.keys(CATALOG) as LoopName[];
