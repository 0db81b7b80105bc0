// A command's text is removed once its host has acted on it. A message that never reached its run is kept for a day, so
// that it can be read and sent again.
import { and, eq, inArray, isNotNull, lte, or } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { commands } from '@/db/schema/commands';
import { DAY } from '@/lib/base/time';
import { COMMAND_TTL_MS } from '@/lib/wire/control';
import { ANSWER_TYPES } from '@/lib/wire/waits';

export const NO_TEXT = { text: null, answers: null };

const HAS_TEXT = or(isNotNull(commands.text), isNotNull(commands.answers));

export async function clearExpiredTexts(db: Db, now: number): Promise<void> {
  const isExpiredAnswer = and(inArray(commands.type, [...ANSWER_TYPES]), lte(commands.createdAt, now - COMMAND_TTL_MS));
  await db
    .update(commands)
    .set(NO_TEXT)
    .where(and(HAS_TEXT, or(isExpiredAnswer, lte(commands.createdAt, now - DAY))));
}

export async function purgeCommandTexts(db: Db, sessionId: string): Promise<void> {
  await db.update(commands).set(NO_TEXT).where(eq(commands.sessionId, sessionId));
}
