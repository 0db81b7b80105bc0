// This is apart from `reason.ts` so that pages, which import that file, do not load zod.
import { z } from 'zod';
import { RUN_LIMITS } from '@/lib/wire/control';
import { WAIT_KINDS } from '@/lib/wire/waits';

const time = z.number().describe('Milliseconds since 1970.');
const exit = { exitCode: z.int().optional(), signal: z.string().optional() };
const apiError = { error: z.string().optional(), httpStatus: z.int().optional() };

/** Why a session has its status, as a code with parameters. */
export const reasonSchema = z.discriminatedUnion('code', [
  z.object({ code: z.literal('retry'), attempt: z.int(), maxAttempts: z.int().optional(), ...apiError, nextAt: time }),
  z.object({ code: z.literal('usage_limit'), window: z.string().optional(), resetsAt: time.optional() }),
  z.object({
    code: z.literal('silent'),
    who: z.enum(['model', 'subagent', 'start']),
    since: time,
    limitMs: z.number(),
  }),
  z.object({ code: z.literal('tool_overdue'), tool: z.string(), callId: z.string(), since: time, limitMs: z.number() }),
  z.object({
    code: z.literal('waiting'),
    kind: z.enum(WAIT_KINDS),
    tool: z.string().optional(),
    since: time,
    callId: z.string().optional(),
  }),
  z.object({ code: z.literal('interrupted'), duringTool: z.boolean() }),
  z.object({
    code: z.literal('stopped'),
    by: z.enum(['stop', ...RUN_LIMITS]),
    limitMs: z.number().optional(),
    limitUsd: z.number().optional(),
  }),
  z.object({ code: z.literal('ending'), name: z.string() }),
  z.object({ code: z.literal('hook_overdue'), hook: z.string(), since: z.number() }),
  z.object({
    code: z.literal('wake_up_missed'),
    wakesAt: z.number(),
    exitCode: z.number().optional(),
    signal: z.string().optional(),
  }),
  z.object({ code: z.literal('max_turns') }),
  z.object({ code: z.literal('max_budget') }),
  z.object({ code: z.literal('api_error'), ...apiError }),
  z.object({ code: z.literal('denied'), tools: z.array(z.string()) }),
  z.object({ code: z.literal('error_result'), kind: z.string().optional() }),
  z.object({
    code: z.literal('no_turn'),
    ...exit,
    fault: z.enum(['not_started', 'verbose_missing', 'not_stream_json']).optional(),
  }),
  z.object({ code: z.literal('cut_short'), ...exit, tool: z.string().optional() }),
  z.object({ code: z.literal('unheard'), since: time }),
  z.object({ code: z.literal('abandoned'), since: time }),
]);
