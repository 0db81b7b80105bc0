// What each kind of event says, apart from its text. Nothing here may hold a prompt, a command or an output.
import { z } from 'zod';
import { COMMAND_TYPES, CONTROL_OUTCOMES, RUN_LIMITS } from './control';
import { count, dollars, instant, listOf, name } from './fields';
import { callOutputSchema } from './output';
import { WAIT_KINDS, WAIT_OUTCOMES } from './waits';

const tokens = z.object({
  input: count,
  output: count,
  cacheRead: count,
  cacheWrite: count,
  cacheWrite1h: count,
  webSearches: count,
});

const usage = z.object({
  tokens,
  fast: z.boolean().optional(),
  usOnly: z.boolean().optional(),
  /** Requests that the API made while it answered, such as to an advisor. They are billed on top of `tokens`. */
  sideRequests: listOf(z.object({ model: name.optional(), tokens })).optional(),
});

const modelTotal = z.object({
  model: name,
  tokens,
  costUsd: dollars.optional(),
  /** The id that the CLI asked for, where it differs from `model`. It can name a provider and a region. */
  requestedModel: name.optional(),
  provider: name.optional(),
  /** The CLI had no price for the model, and used another model's. */
  isGuess: z.boolean().optional(),
});

/** How the message shows that a turn ended. `lib/sessions/status/endings.ts` lists the names that the server knows. */
const ending = name.optional();

const toolCall = z.object({ id: name, name, timeoutMs: count.optional(), inputHash: name.optional() });

const toolResult = z.object({
  id: name,
  isError: z.boolean(),
  cause: z.enum(['hook', 'connection_closed']).optional(),
  agentId: name.optional(),
  /** When the wake-up that this call scheduled is due. It is 0 if the call cancelled the wake-up. */
  wakesAt: instant.optional(),
  /** The exit status of a command that failed. */
  exitCode: count.optional(),
  produced: callOutputSchema.optional(),
});

const usageWindow = z.object({ name, utilization: z.number().min(0).optional(), resetsAt: instant.optional() });

export const initSchema = z.object({
  kind: z.literal('init'),
  model: name.optional(),
  version: name.optional(),
  permissionMode: name.optional(),
  keySource: name.optional(),
  tools: listOf(name),
  mcpServers: listOf(z.object({ name, status: name })),
  mcpErrors: listOf(name),
  plugins: listOf(name),
  pluginErrors: listOf(name),
  /** The session that this source showed just before, as after `/clear`. */
  previousSessionId: name.optional(),
});

export const metaSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('launch'), resumed: z.boolean(), hasPrompt: z.boolean() }),
  z.object({
    kind: z.literal('exit'),
    code: count.optional(),
    signal: name.optional(),
    /** Why the command gave no events, where the agent can tell. */
    fault: z.enum(['not_started', 'verbose_missing', 'not_stream_json']).optional(),
  }),
  initSchema,
  z.object({
    kind: z.literal('assistant'),
    messageId: name.optional(),
    model: name.optional(),
    usage: usage.optional(),
    calls: listOf(toolCall),
    stopReason: name.optional(),
    /** Written by the CLI, not by a model. */
    synthetic: z.boolean().optional(),
    error: name.optional(),
    httpStatus: count.optional(),
    requestedModel: name.optional(),
    /** What the text would mean as the turn's last word: `question` or `gave_up`. */
    closing: name.optional(),
    ending,
  }),
  z.object({
    kind: z.literal('user'),
    role: z.enum(['prompt', 'results', 'interruption', 'note']),
    results: listOf(toolResult),
    /** The permission mode, which a transcript gives with each prompt. */
    mode: name.optional(),
    /** The message tells the model of a background task, and so begins a turn. */
    isFromTask: z.boolean().optional(),
    ending,
  }),
  z.object({ kind: z.literal('usage'), messageId: name, model: name, usage }),
  z.object({ kind: z.literal('progress') }),
  z.object({
    kind: z.literal('result'),
    subtype: name.optional(),
    isError: z.boolean(),
    terminalReason: name.optional(),
    ending,
    /** A background task began the turn, and not a prompt or a wake-up. */
    isFromTask: z.boolean().optional(),
    error: name.optional(),
    httpStatus: count.optional(),
    index: count.optional(),
    steps: count.optional(),
    durationMs: count.optional(),
    subagents: count.optional(),
    denials: listOf(z.object({ tool: name, callId: name.optional() })),
    totalUsd: dollars.optional(),
    /** This turn's main loop only. */
    usage: usage.optional(),
    /** The running total, and what is new in it where the CLI says so. */
    totals: listOf(modelTotal).optional(),
    sinceLast: listOf(modelTotal).optional(),
  }),
  z.object({ kind: z.literal('saved_total'), counterId: name.optional(), totals: listOf(modelTotal) }),
  z.object({
    kind: z.literal('retry'),
    attempt: count,
    maxAttempts: count.optional(),
    delayMs: count,
    httpStatus: count.optional(),
    error: name.optional(),
  }),
  z.object({
    kind: z.literal('rate_limit'),
    blocked: z.boolean(),
    window: name.optional(),
    resetsAt: instant.optional(),
    windows: listOf(usageWindow),
  }),
  z.object({
    kind: z.literal('task'),
    change: z.enum(['started', 'ended', 'listed']),
    taskIds: listOf(name),
    callId: name.optional(),
    /** The task is a subagent or a workflow, and is therefore expected to show progress. */
    isSubagent: z.boolean().optional(),
    /** The tasks among these that are the CLI's own housekeeping. */
    ambientIds: listOf(name).optional(),
  }),
  z.object({
    kind: z.literal('compaction'),
    trigger: name.optional(),
    before: count.optional(),
    after: count.optional(),
  }),
  z.object({ kind: z.literal('denial'), tool: name, callId: name.optional() }),
  z.object({ kind: z.literal('hook'), name, outcome: name.optional() }),
  z.object({
    kind: z.literal('notice'),
    name,
    ending,
    /** The MCP servers whose state a transcript reports, in the words of `init`. */
    servers: listOf(z.object({ name, status: name })).optional(),
  }),
  z.object({
    kind: z.literal('control'),
    action: z.enum([...COMMAND_TYPES, ...RUN_LIMITS]),
    outcome: z.enum(CONTROL_OUTCOMES),
    commandId: name.optional(),
    /** The message waits behind a new topic. Its text is in another event, in that topic's session. */
    isDeferred: z.boolean().optional(),
    limitMs: count.optional(),
    limitUsd: dollars.optional(),
  }),
  z.object({
    kind: z.literal('wait'),
    /** It is absent if the stream says only that the CLI is waiting. A request's content has its input under this id. */
    id: name.optional(),
    waitsFor: z.enum(WAIT_KINDS),
    /** Only a request names its tool. Other waits say nothing but that there is one. */
    tool: name.optional(),
    callId: name.optional(),
    inputHash: name.optional(),
    /** The source of this event takes an answer from the dashboard. */
    isAnswerable: z.boolean().optional(),
    /** The process that asks has nobody at its keyboard. Earlier processes of the same session may differ. */
    isUnattended: z.boolean().optional(),
    /** Some of the input was redacted or cut on the host. */
    isPartial: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal('wait_end'),
    /** Without an id, it ends every wait that the stream reported, or only those for `callId`. */
    id: name.optional(),
    callId: name.optional(),
    outcome: z.enum(WAIT_OUTCOMES),
    commandId: name.optional(),
  }),
  /** The CLI's process has gone, or has moved on to another session. */
  z.object({ kind: z.literal('process_end') }),
  z.object({ kind: z.literal('title') }),
  z.object({ kind: z.literal('gap'), bytes: count }),
  z.object({ kind: z.literal('unknown'), type: name }),
]);

export type Meta = z.infer<typeof metaSchema>;
export type MetaOf<Kind extends Meta['kind']> = Extract<Meta, { kind: Kind }>;
export type Usage = z.infer<typeof usage>;
export type ModelTotal = z.infer<typeof modelTotal>;
export type ToolResult = z.infer<typeof toolResult>;
