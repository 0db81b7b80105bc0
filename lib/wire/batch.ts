import { z } from 'zod';
import type { WireEvent } from './event';
import { executionSchema } from './execution';
import { count, instant, name } from './fields';
import { MAX_BATCH_PARTS, MAX_LABELS, WIRE_VERSION } from './limits';

const hostSchema = z.object({
  id: name,
  name,
  agentVersion: name,
  /** The host is a CI machine. Its id identifies the pipeline, and it is never reported as offline. */
  ephemeral: z.boolean(),
  backlogBytes: count.optional(),
  /** `runvigil login` sets this, and the host then takes `name` at once. */
  isLoggingIn: z.boolean().optional(),
});

export const sourceSchema = z.object({
  id: name,
  /** An `observer` reports one wait or one process's end. Its wait counts only for as long as it sends heartbeats. */
  kind: z.enum(['child', 'pipe', 'file', 'observer']),
  /** The whole source was already old when it was read, so its events open no alert. */
  history: z.boolean(),
  /**
   * Events before this time count as history. It is set for a file that was found with old lines and is still growing.
   */
  historyBefore: instant.optional(),
  /** The command takes further turns on its standard input. */
  takesInput: z.boolean().optional(),
  /** The source takes commands or an answer. This is the SHA-256 of the secret with which it fetches them. */
  controlHash: name.optional(),
  /** The command's process id on its host. */
  pid: z.int32().positive().optional(),
  user: name.optional(),
  execution: executionSchema.optional(),
  ciUrl: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .optional()
    .catch(undefined),
  labels: z
    .record(name, name)
    .refine((labels) => Object.keys(labels).length <= MAX_LABELS, `at most ${MAX_LABELS} labels`)
    .optional(),
  /** Everything that the source held at this time has been delivered. It is absent while the agent is behind. */
  currentAt: instant.optional(),
  /** The command is a script whose sessions come from another source, or that ended well without any. */
  needsNoPlaceholder: z.boolean().optional(),
  ended: z.boolean(),
  /** These counts are running totals, so that a part that is sent twice counts once. */
  skippedLines: count,
  droppedEvents: count.optional(),
});

/** The server has acknowledged this source's events up to this position. */
const deliveredSchema = z.object({ sourceId: name, position: z.int() });

/** Events are checked one by one afterwards, so that a bad one never blocks its neighbours. */
export const envelopeSchema = z.object({
  version: z.int().min(1).max(WIRE_VERSION),
  sentAt: instant,
  host: hostSchema,
  parts: z.array(z.object({ source: sourceSchema, events: z.array(z.unknown()) })).max(MAX_BATCH_PARTS),
  delivered: z
    .array(deliveredSchema)
    .max(MAX_BATCH_PARTS)
    .optional()
    .describe('What the server has acknowledged before. If it lacks any of that, it stores none of the parts.'),
});

export type Delivered = z.infer<typeof deliveredSchema>;
export type HostReport = z.infer<typeof hostSchema>;
export type SourceReport = z.infer<typeof sourceSchema>;

/** Consecutive events of one source. A part with no events is a heartbeat. */
export interface Part {
  source: SourceReport;
  events: WireEvent[];
}

export interface Batch {
  version: number;
  sentAt: number;
  host: HostReport;
  parts: Part[];
  delivered?: Delivered[];
}

export const receiptSchema = z.object({
  accepted: z.int().describe('The number of valid events, including those that were already stored.'),
  rejected: z
    .array(z.object({ sourceId: z.string(), position: z.int(), reason: z.string() }))
    .describe(
      'The events that the server set aside, because they are invalid or could not be stored. Do not send them again.',
    ),
  atRest: z
    .array(z.string())
    .describe(
      'The sources in this batch that have no open session or wait. They need no heartbeat until they have new events.',
    ),
  missing: z
    .array(z.string())
    .optional()
    .describe('The sources in `delivered` whose events the server lacks, as it does after a restore.'),
});

export type Receipt = z.infer<typeof receiptSchema>;
