// Answers to a session's requests. An answer goes only to the hook that asked, and holds none of the tool's input.
import { randomUUID } from 'node:crypto';
import { and, eq, isNull, lte, ne } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { commands } from '@/db/schema/commands';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { AppError, notFound } from '@/lib/base/errors';
import { plural } from '@/lib/base/format';
import { loadContents } from '@/lib/events/store';
import type { OpenWait } from '@/lib/sessions/status/waiting';
import { questionsIn } from '@/lib/stream/requests';
import { COMMAND_TTL_MS, MAX_MESSAGE_LENGTH } from '@/lib/wire/control';
import { name } from '@/lib/wire/fields';
import { ANSWER_TYPES } from '@/lib/wire/waits';
import { type CommandSummary, presentCommand } from './commands';

const text = z.string().max(MAX_MESSAGE_LENGTH);

/** It is strict, so that an attempt to change the tool's input is refused instead of being ignored. */
export const answerRequestSchema = z.strictObject({
  type: z.enum(ANSWER_TYPES),
  request: name.describe('The `waiting.id` of the session.'),
  text: text.nullish().describe('The message of a denial, or the answer to a single question.'),
  answers: z.array(text).optional().describe('One answer for each question, in order.'),
});

type AnswerRequest = z.output<typeof answerRequestSchema>;

const refusal = (why: string): AppError => new AppError('not_controllable', why);
const invalid = (why: string): AppError => new AppError('invalid_request', why);

async function loadRequest(
  db: Db,
  sessionId: string,
  id: string,
): Promise<OpenWait & { sourceId: string; input: unknown }> {
  const [session] = await db
    .select({ openWaits: sessions.openWaits, ownerId: sessions.ownerId })
    .from(sessions)
    .where(eq(sessions.id, sessionId));
  if (!session) throw notFound('session');
  const wait = session.openWaits?.[0];
  if (wait?.id !== id) throw refusal('The session is not waiting for this request. It may have been answered already.');
  if (!wait.isAnswerable || !wait.observerId)
    throw refusal(
      'This host takes no answers. It needs `runvigil hooks install`, or `runvigil run --allow-approvals`.',
    );
  // Owning a session gives no say over the machine of another person who resumed it.
  if (
    session.ownerId &&
    (await db.$count(sources, and(eq(sources.id, wait.observerId), ne(sources.personId, session.ownerId)))) > 0
  )
    throw refusal('Another person has resumed this session on their own machine, so it can only be answered there.');
  const contentOf = await loadContents(db, [{ sessionId, key: id }]);
  const input = contentOf(sessionId, id)?.inputs?.[0]?.input;
  if (input === undefined) throw refusal('The text of this request is not stored, so it cannot be answered from here.');
  return { ...wait, sourceId: wait.observerId, input };
}

function answersFor({ type, text, answers }: AnswerRequest, kind: OpenWait['kind'], input: unknown): string[] | null {
  if (type === 'allow' && kind === 'question') throw invalid('type: a question takes `answer` or `deny`');
  if (type !== 'answer') return null;
  if (kind !== 'question') throw invalid('type: this request takes `allow` or `deny`');
  const given = answers ?? [text ?? ''];
  const { length } = questionsIn(input);
  if (given.length !== length || given.some((answer) => !answer.trim()))
    throw invalid(`answers: this request needs ${plural(length, 'answer')}`);
  return given;
}

export async function sendAnswer(
  db: Db,
  sessionId: string,
  answer: AnswerRequest,
  sentBy: string,
  now: number,
): Promise<{ command: CommandSummary; sourceId: string }> {
  const { id: requestId, kind, sourceId, input } = await loadRequest(db, sessionId, answer.request);
  const { type } = answer;
  const row = {
    id: randomUUID(),
    sourceId,
    sessionId,
    requestId,
    type,
    text: type === 'deny' && answer.text?.trim() ? answer.text : null,
    answers: answersFor(answer, kind, input),
    sentBy,
    createdAt: now,
  };
  // An answer that expired without an outcome may never have reached the host, so it must not block the next one.
  await db
    .update(commands)
    .set({ requestId: null })
    .where(
      and(eq(commands.sourceId, sourceId), isNull(commands.outcome), lte(commands.createdAt, now - COMMAND_TTL_MS)),
    );
  const [stored] = await db.insert(commands).values(row).onConflictDoNothing().returning();
  if (!stored) throw refusal('This request has been answered already.');
  return { command: presentCommand(stored, now), sourceId };
}
