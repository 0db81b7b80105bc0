import { randomUUID } from 'node:crypto';
import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { commands } from '@/db/schema/commands';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { savedByStartingAfresh } from '@/lib/costs/fresh-start';
import { HttpError, notFound } from '@/lib/http/errors';
import { newestFirst } from '@/lib/http/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/http/paging';
import { MINUTE, toIso } from '@/lib/time';
import { COMMAND_TYPES, type CommandType, type ControlOutcome, MAX_MESSAGE_LENGTH } from '@/lib/wire/control';
import { allowedCommands, whyNot } from './allowed';

export const COMMAND_LIFE_MS = MINUTE;

export interface CommandSummary {
  id: string;
  type: CommandType;
  /** `delivered` is handed to the agent, with no word from it yet. */
  state: 'pending' | 'delivered' | ControlOutcome;
  sentBy: string;
  createdAt: string;
  /** What a new topic takes off every later request. */
  savedTokens: number | null;
}

export const commandSchema = z
  .object({ type: z.enum(COMMAND_TYPES), text: z.string().max(MAX_MESSAGE_LENGTH).nullish() })
  .refine(({ type, text }) => type !== 'message' || text?.trim(), { path: ['text'], error: 'a message needs one' });

function present(
  { id, type, outcome, sentBy, createdAt, deliveredAt, savedTokens }: typeof commands.$inferSelect,
  now: number,
): CommandSummary {
  const waiting = deliveredAt !== null ? 'delivered' : now < createdAt + COMMAND_LIFE_MS ? 'pending' : 'expired';
  return {
    id,
    type: type as CommandType,
    state: (outcome as ControlOutcome | null) ?? waiting,
    sentBy,
    createdAt: toIso(createdAt),
    savedTokens,
  };
}

async function runOf(db: Db, sessionId: string): Promise<{ source: typeof sources.$inferSelect; savedTokens: number }> {
  const [row] = await db
    .select({ source: sources, contextTokens: sessions.contextTokens, freshTokens: sessions.freshTokens })
    .from(sessions)
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(eq(sessions.id, sessionId));
  if (!row) throw notFound('session');
  return { source: row.source, savedTokens: savedByStartingAfresh(row) };
}

export async function sendCommand(
  db: Db,
  sessionId: string,
  { type, text }: z.output<typeof commandSchema>,
  sentBy: string,
  now: number,
): Promise<{ command: CommandSummary; sourceId: string }> {
  const { source, savedTokens } = await runOf(db, sessionId);
  if (!(await allowedCommands(db, source)).includes(type)) throw new HttpError(409, 'not_controllable', whyNot(source));
  const row = {
    id: randomUUID(),
    sourceId: source.id,
    type,
    text: (type === 'message' || type === 'new_topic') && text?.trim() ? text : null,
    sentBy,
    savedTokens: type === 'new_topic' ? savedTokens : null,
    createdAt: now,
    deliveredAt: null,
    outcome: null,
  };
  await db.insert(commands).values(row);
  return { command: present(row, now), sourceId: source.id };
}

/** Those of the session's latest run. */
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
    .where(and(eq(commands.sourceId, source.id), after))
    .orderBy(...order)
    .limit(limit + 1);
  return pageOf(
    rows,
    limit,
    (row) => present(row, now),
    (row) => [row.createdAt, row.id],
  );
}
