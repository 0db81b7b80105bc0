import { createHash, randomUUID } from 'node:crypto';
import { and, eq, isNotNull, or } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { commands } from '@/db/schema/commands';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { compoundKey } from '@/lib/base/collections';
import { AppError, notFound } from '@/lib/base/errors';
import { toIso } from '@/lib/base/time';
import { savedByStartingAfresh } from '@/lib/costs/fresh-start';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import type { ReadContext } from '@/lib/query/read-context';
import {
  COMMAND_TTL_MS,
  COMMAND_TYPES,
  CONTROL_OUTCOMES,
  type ControlOutcome,
  MAX_MESSAGE_LENGTH,
} from '@/lib/wire/control';
import { name } from '@/lib/wire/fields';
import { ANSWER_TYPES, isAnswerType } from '@/lib/wire/waits';
import { allowedCommands, explainRefusal } from './allowed';

export const commandSummarySchema = z.object({
  id: z.string(),
  type: z.enum([...COMMAND_TYPES, ...ANSWER_TYPES]),
  state: z
    .enum(['pending', 'delivered', 'unanswered', ...CONTROL_OUTCOMES])
    .describe(
      '`delivered` means that the agent has the command and has not answered yet. After a minute that becomes `unanswered`.',
    ),
  text: z
    .string()
    .nullable()
    .describe('The text of a message that did not reach its run, for a day. Null if the caller may not see content.'),
  sentBy: z.string(),
  createdAt: z.iso.datetime(),
  savedTokens: z.int().nullable().describe('For `new_topic`, the tokens of context that every later request saves.'),
});

export type CommandSummary = z.infer<typeof commandSummarySchema>;

export const commandRequestSchema = z
  .object({
    type: z.enum(COMMAND_TYPES),
    text: z.string().max(MAX_MESSAGE_LENGTH).nullish(),
    run: z
      .int()
      .positive()
      .optional()
      .describe('The number of the run that is meant. If it is not the latest, nothing is sent.'),
    idempotencyKey: name
      .optional()
      .describe('Any unique text. A request that repeats it, with the same command, gets the first one’s response.'),
  })
  .refine(({ type, text }) => type !== 'message' || text?.trim(), { path: ['text'], error: 'must not be empty' });

type CommandRequest = z.output<typeof commandRequestSchema>;

export function presentCommand(
  { id, type, text, outcome, sentBy, createdAt, deliveredAt, savedTokens }: typeof commands.$inferSelect,
  now: number,
  seesContent = false,
): CommandSummary {
  const [early, late] =
    deliveredAt === null ? (['pending', 'expired'] as const) : (['delivered', 'unanswered'] as const);
  const waiting = now < (deliveredAt ?? createdAt) + COMMAND_TTL_MS ? early : late;
  const isInFlight = outcome === null && waiting === early;
  return {
    id,
    type: type as CommandSummary['type'],
    state: (outcome as ControlOutcome | null) ?? waiting,
    text: seesContent && !isInFlight && !isAnswerType(type) ? text : null,
    sentBy,
    createdAt: toIso(createdAt),
    savedTokens,
  };
}

/** A script's transcripts are a source of their own. It has the secret of the script's source, which takes the commands. */
async function pollingSourceId(
  db: Db,
  { id, pid, executionId, controlHash }: typeof sources.$inferSelect,
): Promise<string> {
  if (pid !== null || executionId === null || controlHash === null) return id;
  const [script] = await db
    .select({ id: sources.id })
    .from(sources)
    .where(and(eq(sources.executionId, executionId), eq(sources.controlHash, controlHash), isNotNull(sources.pid)));
  return script?.id ?? id;
}

async function runOf(
  db: Db,
  sessionId: string,
): Promise<{ source: typeof sources.$inferSelect; lastRun: number; savedTokens: number }> {
  const [row] = await db
    .select({
      source: sources,
      lastRun: sessions.lastRun,
      contextTokens: sessions.contextTokens,
      freshTokens: sessions.freshTokens,
    })
    .from(sessions)
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(eq(sessions.id, sessionId));
  if (!row) throw notFound('session');
  return { source: row.source, lastRun: row.lastRun, savedTokens: savedByStartingAfresh(row) };
}

/** A repeated request gets the same id, so the primary key lets only one of them in. */
function idOf(sessionId: string, sentBy: string, { type, text, idempotencyKey }: CommandRequest): string {
  if (idempotencyKey === undefined) return randomUUID();
  return createHash('sha256')
    .update(compoundKey(sessionId, sentBy, idempotencyKey, type, text ?? ''))
    .digest('hex');
}

export async function sendCommand(
  db: Db,
  sessionId: string,
  request: CommandRequest,
  sentBy: string,
  now: number,
): Promise<{ command: CommandSummary; sourceId: string }> {
  const { type, text, run } = request;
  const id = idOf(sessionId, sentBy, request);
  // The first request may itself have ended the run, so a repeat is looked for before anything is refused.
  const [first] = await db.select().from(commands).where(eq(commands.id, id));
  if (first) return { command: presentCommand(first, now), sourceId: first.sourceId };
  const { source, lastRun, savedTokens } = await runOf(db, sessionId);
  const refusal = (why: string): AppError => new AppError('not_controllable', why);
  if (run !== undefined && run !== lastRun) throw refusal(`Run ${run} is not this session's latest.`);
  if (!(await allowedCommands(db, source, sessionId)).includes(type)) throw refusal(explainRefusal(source, sessionId));
  const row = {
    id,
    sourceId: await pollingSourceId(db, source),
    type,
    text: (type === 'message' || type === 'new_topic') && text?.trim() ? text : null,
    answers: null,
    sessionId,
    requestId: null,
    sentBy,
    savedTokens: type === 'new_topic' ? savedTokens : null,
    createdAt: now,
    deliveredAt: null,
    outcome: null,
  };
  await db.insert(commands).values(row).onConflictDoNothing();
  return { command: presentCommand(row, now), sourceId: row.sourceId };
}

/** Lists the commands and answers that were sent from the session, or to its latest run from another session. */
export async function listCommands(
  db: Db,
  sessionId: string,
  { limit, cursor }: PageQuery,
  { now, seesContent }: ReadContext,
): Promise<Page<CommandSummary>> {
  const { source } = await runOf(db, sessionId);
  const { after, order } = newestFirst(cursor, commands.createdAt, commands.id);
  const rows = await db
    .select()
    .from(commands)
    .where(and(or(eq(commands.sourceId, await pollingSourceId(db, source)), eq(commands.sessionId, sessionId)), after))
    .orderBy(...order)
    .limit(limit + 1);
  return pageOf(
    rows,
    limit,
    // Another session's text is left out, because purging this session would not remove it.
    (row) => presentCommand(row, now, seesContent && row.sessionId === sessionId),
    (row) => [row.createdAt, row.id],
  );
}
