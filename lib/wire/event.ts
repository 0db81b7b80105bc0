import { z } from 'zod';
import { instant, listOf, name } from './fields';
import { metaSchema } from './meta';

const MAX_INPUT_DEPTH = 40;

export function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth < MAX_INPUT_DEPTH && Object.values(value).every((item) => isShallow(item, depth + 1));
}

const toolInput = z.unknown().refine((input) => isShallow(input), `is nested deeper than ${MAX_INPUT_DEPTH} levels`);

const contentSchema = z.object({
  text: z.string().optional(),
  thinking: z.string().optional(),
  cwd: z.string().optional(),
  inputs: listOf(z.object({ id: name, input: toolInput })).optional(),
  outputs: listOf(z.object({ id: name, text: z.string() })).optional(),
});

/** Where the session ran. It comes with a session's first event in a source, and with each `init`. */
const contextSchema = z.object({
  project: name.optional(),
  /** A name given with `--project` beats one read from the CLI's folder, which beats the agent's own folder. */
  projectFrom: z.enum(['flag', 'cwd', 'agent']).optional(),
  branch: name.optional(),
  version: name.optional(),
  unattended: z.boolean().optional(),
  /** The agent reports what tool calls produce. Older agents do not, so their sessions' output is unknown. */
  reportsOutput: z.boolean().optional(),
});

/** Set on the events of a subagent. Streams name its call; transcripts name only the agent. */
const subagentSchema = z.object({ callId: name.optional(), agentId: name.optional() });

export const eventSchema = z.object({
  sessionId: name,
  key: name,
  /** Counts up within the source. */
  position: z.int().min(0),
  /** An `observer` event is not the CLI's output. The agent learnt it from a hook or from the CLI's session files. */
  origin: z.enum(['stream', 'transcript', 'observer']),
  at: instant,
  /** Where `at` comes from: the CLI's own stamp, the moment it was read live, or a guess for an older file. */
  clock: z.enum(['cli', 'read', 'guess']),
  /** When it was read (for a file, last modified), on the same clock as the batch's `sentAt`. */
  readAt: instant,
  meta: metaSchema,
  subagent: subagentSchema.optional(),
  context: contextSchema.optional(),
  content: contentSchema.optional(),
  /** Why there is no content although the message had some. */
  withheld: z.enum(['setting', 'spool']).optional(),
});

export type WireEvent = z.infer<typeof eventSchema>;
export type Content = z.infer<typeof contentSchema>;
export type Context = z.infer<typeof contextSchema>;
export type Subagent = z.infer<typeof subagentSchema>;
