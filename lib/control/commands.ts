import { randomUUID } from 'node:crypto';
import { and, eq, or } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { commands } from '@/db/schema/commands';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { AppError, notFound } from '@/lib/base/errors';
import { toIso } from '@/lib/base/time';
import { savedByStartingAfresh } from '@/lib/costs/fresh-start';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import {
  COMMAND_TTL_MS,
  COMMAND_TYPES,
  CONTROL_OUTCOMES,
  type ControlOutcome,
  MAX_MESSAGE_LENGTH,
} from '@/lib/wire/control';
import { ANSWER_TYPES } from '@/lib/wire/waits';
import { allowedCommands, explainRefusal } from './allowed';

export const commandSummarySchema = z.object({
  id: z.string(),
  type: z.enum([...COMMAND_TYPES, ...ANSWER_TYPES]),
  state: z
    .enum(['pending', 'delivered', 'unanswered', ...CONTROL_OUTCOMES])
    .describe(
      '`delivered` means that the agent has the command and has not answered yet. After a minute that becomes `unanswered`.',
    ),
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
  })
  .refine(({ type, text }) => type !== 'message' || text?.trim(), { path: ['text'], error: 'must not be empty' });

export function presentCommand(
  { id, type, outcome, sentBy, createdAt, deliveredAt, savedTokens }: typeof commands.$inferSelect,
  now: number,
): CommandSummary {
  const [early, late] =
    deliveredAt === null ? (['pending', 'expired'] as const) : (['delivered', 'unanswered'] as const);
  const waiting = now < (deliveredAt ?? createdAt) + COMMAND_TTL_MS ? early : late;
  return {
    id,
    type: type as CommandSummary['type'],
    state: (outcome as ControlOutcome | null) ?? waiting,
    sentBy,
    createdAt: toIso(createdAt),
    savedTokens,
  };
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

export async function sendCommand(
  db: Db,
  sessionId: string,
  { type, text, run }: z.output<typeof commandRequestSchema>,
  sentBy: string,
  now: number,
): Promise<{ command: CommandSummary; sourceId: string }> {
  const { source, lastRun, savedTokens } = await runOf(db, sessionId);
  const refusal = (why: string): AppError => new AppError('not_controllable', why);
  if (run !== undefined && run !== lastRun) throw refusal(`Run ${run} is not this session's latest.`);
  if (!(await allowedCommands(db, source, sessionId)).includes(type)) throw refusal(explainRefusal(source, sessionId));
  const row = {
    id: randomUUID(),
    sourceId: source.id,
    type,
    text: (type === 'message' || type === 'new_topic') && text?.trim() ? text : null,
    answers: null,
    sessionId: null,
    requestId: null,
    sentBy,
    savedTokens: type === 'new_topic' ? savedTokens : null,
    createdAt: now,
    deliveredAt: null,
    outcome: null,
  };
  await db.insert(commands).values(row);
  return { command: presentCommand(row, now), sourceId: source.id };
}

/** Lists the commands that were sent to the session's latest run, and the answers to its requests. */
export async function listCommands(
  db: Db,
  sessionId: string,
  { limit, cursor }: PageQuery,
  now: number,
): Promise<Page<CommandSummary>> {
  const { source } = await runOf(db, sessionId);
  const { after, order } = newestFirst(cursor, commands.createdAt, commands.id);
  const rows = await db
    .select()
    .from(commands)
    .where(and(or(eq(commands.sourceId, source.id), eq(commands.sessionId, sessionId)), after))
    .orderBy(...order)
    .limit(limit + 1);
  return pageOf(
    rows,
    limit,
    (row) => presentCommand(row, now),
    (row) => [row.createdAt, row.id],
  );
}
