// Lists, creates, changes, tests and removes channels.
import { randomUUID } from 'node:crypto';
import { and, eq, isNull, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { channels } from '@/db/schema/alerts';
import type { Kind } from '@/lib/alerts/rules';
import { notFound } from '@/lib/base/errors';
import { isSameData } from '@/lib/base/json';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { type ChannelRow, failPending, lastAttemptOf, resumeDeliveries } from './attempts';
import { changesDigestTime, firstDigestAt } from './digest-schedule';
import type { Keyring } from './encryption';
import { parseChannel, patchChannel, refusePrivate } from './input';
import { checkPersonalChannel } from './personal';
import { type Sender, send, testNotification } from './send';
import { readTarget, type StoredTarget, toStoredTarget } from './stored-target';
import { type ChangedChannel, type ChannelSummary, summaryOf } from './summary';
import { channelTypeOf } from './types';

declare module '@/db/json' {
  interface JsonTypes {
    channelTarget: StoredTarget;
    alertKinds: Kind[];
  }
}

export const channelTestSchema = z.object({
  ok: z.boolean(),
  result: z.string().describe('What the receiver answered, such as `HTTP 200`, or why it could not be reached.'),
});

export type ChannelTest = z.infer<typeof channelTestSchema>;

const NOT_TRIED = { lastAttemptAt: null, lastFault: null };
const NOT_SWITCHED_OFF = { switchedOffAt: null, switchedOffBy: null };

/** The functions below act on the team's channels, or with a user's id on that user's own. */
type PersonId = string | null;

const belongsTo = (personId: PersonId): SQL =>
  personId === null ? isNull(channels.personId) : eq(channels.personId, personId);

/** Inside a transaction, the row stays locked until its end. */
export async function loadChannel(db: Db, id: string, personId: PersonId = null): Promise<ChannelRow> {
  const [row] = await db
    .select()
    .from(channels)
    .where(and(eq(channels.id, id), belongsTo(personId)))
    .for('no key update');
  if (!row) throw notFound('channel');
  return row;
}

export async function listChannels(
  db: Db,
  { limit, cursor }: PageQuery,
  keys: Keyring,
  personId: PersonId = null,
): Promise<Page<ChannelSummary>> {
  const { after, order } = newestFirst(cursor, channels.createdAt, channels.id);
  const rows = await db
    .select()
    .from(channels)
    .where(and(belongsTo(personId), after))
    .orderBy(...order)
    .limit(limit + 1);
  return pageOf(
    rows,
    limit,
    (row) => summaryOf(row, keys),
    (row) => [row.createdAt, row.id],
  );
}

export async function createChannel(
  db: Db,
  body: unknown,
  sender: Sender,
  personId: PersonId = null,
): Promise<ChannelSummary> {
  const given = parseChannel(body);
  if (personId !== null) checkPersonalChannel(given, await db.$count(channels, belongsTo(personId)));
  await refusePrivate(given.target.url, sender.allowsPrivate);
  const now = sender.now();
  const id = randomUUID();
  const row = {
    id,
    ...given,
    target: toStoredTarget({ id, ...given }, sender.keys),
    personId,
    digestDueAt: firstDigestAt(given, now),
    createdAt: now,
    busyUntil: now,
    ...NOT_TRIED,
    ...NOT_SWITCHED_OFF,
  };
  await db.insert(channels).values(row);
  return summaryOf(row, sender.keys);
}

export async function changeChannel(
  db: Db,
  id: string,
  body: Record<string, unknown>,
  sender: Sender,
  personId: PersonId = null,
): Promise<ChangedChannel> {
  // Only a new address is checked, so that a channel can be switched off even if its own is no longer allowed. The check
  // waits for DNS, so it must come before the transaction.
  if (typeof body.url === 'string' && URL.canParse(body.url)) await refusePrivate(body.url, sender.allowsPrivate);
  return db.transaction(async (tx) => {
    const before = await loadChannel(tx, id, personId);
    const oldTarget = readTarget(before, sender.keys);
    const { after, droppedSecrets } = patchChannel(before, oldTarget, body);
    if (personId !== null) checkPersonalChannel(after);
    const { type, target } = after;
    const hasNewTarget = target !== undefined && !isSameData(oldTarget, target);
    const isFixed = after.enabled && (hasNewTarget || !before.enabled);
    const now = sender.now();
    // A new `busyUntil` also ends the lease of an attempt in progress, so the old address's answer is not recorded.
    const changes = {
      ...after,
      target: hasNewTarget ? toStoredTarget({ id, type, target }, sender.keys) : before.target,
      ...(changesDigestTime(before, after) && { digestDueAt: firstDigestAt(after, now) }),
      ...(hasNewTarget && NOT_TRIED),
      ...(isFixed && { ...NOT_SWITCHED_OFF, busyUntil: now }),
    };
    await tx.update(channels).set(changes).where(eq(channels.id, id));
    if (isFixed) await resumeDeliveries(tx, id, now);
    if (before.enabled && !after.enabled) await failPending(tx, id, 'The channel was switched off');
    return { ...summaryOf({ ...before, ...changes }, sender.keys), droppedSecrets };
  });
}

export async function removeChannel(db: Db, id: string, personId: PersonId = null): Promise<void> {
  await db.transaction(async (tx) => {
    await loadChannel(tx, id, personId);
    await failPending(tx, id, 'The channel was removed');
    await tx.delete(channels).where(eq(channels.id, id));
  });
}

export async function removeChannelsOf(db: Db, personId: string): Promise<void> {
  for (const { id } of await db.select({ id: channels.id }).from(channels).where(belongsTo(personId)))
    await removeChannel(db, id, personId);
}

/** Bypasses the outbox, because a person is waiting for the result. A failing channel that passes has been fixed. */
export async function testChannel(db: Db, id: string, sender: Sender, personId: PersonId = null): Promise<ChannelTest> {
  const channel = await loadChannel(db, id, personId);
  const outcome = await send(channel, [testNotification(sender)], sender);
  const now = sender.now();
  const attempt = lastAttemptOf(outcome, now);
  const isFixed = channel.enabled && channel.lastFault !== null && attempt.lastFault === null;
  await db.transaction(async (tx) => {
    const busyUntil = isFixed ? now + channelTypeOf(channel.type).minIntervalMs : undefined;
    await tx
      .update(channels)
      .set({ ...attempt, busyUntil })
      .where(eq(channels.id, id));
    if (isFixed) await resumeDeliveries(tx, id, now);
  });
  return { ok: attempt.lastFault === null, result: attempt.lastFault ?? outcome.result };
}
