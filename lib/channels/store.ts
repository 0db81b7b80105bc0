// Lists, creates, changes, tests and removes channels.
import { randomUUID } from 'node:crypto';
import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { channels } from '@/db/schema/alerts';
import { KINDS, type Kind } from '@/lib/alerts/rules';
import { SEVERITIES, type Severity } from '@/lib/alerts/severity';
import { AppError, notFound, parseInput } from '@/lib/base/errors';
import { isSameData } from '@/lib/base/json';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { isKnownPrivate, PRIVATE_REFUSED } from './address';
import { type ChannelRow, failPending, lastAttemptOf, retryFailed } from './attempts';
import type { Target } from './channel-type';
import { routingSchema } from './schema';
import { type Sender, send, testNotification } from './send';
import { CHANNEL_TYPE_NAMES, type ChannelTypeName, channelTypeOf } from './types';

declare module '@/db/json' {
  interface JsonTypes {
    channelTarget: Target;
    alertKinds: Kind[];
  }
}

type Routing = Pick<ChannelRow, 'name' | 'projects' | 'kinds' | 'minSeverity' | 'groupWaitSeconds' | 'enabled'>;

export const channelSummarySchema = z.object({
  id: z.string(),
  type: z.enum(CHANNEL_TYPE_NAMES),
  name: z.string(),
  projects: z.array(z.string()).describe('The projects whose alerts it gets. Empty means all.'),
  kinds: z.array(z.enum(KINDS)).describe('The kinds of alert that it gets. Empty means all.'),
  minSeverity: z.enum(SEVERITIES),
  groupWaitSeconds: z.int().describe('How long a new alert waits, so that others can go in the same message.'),
  enabled: z.boolean(),
  destination: z.string().describe('The host name in its address.'),
  fields: z.record(z.string(), z.string().optional()).describe('The fields of its type that are not secret.'),
  createdAt: z.iso.datetime(),
  lastAttemptAt: z.iso.datetime().nullable(),
  lastFault: z.string().nullable().describe('Why the last attempt failed. Null if it succeeded.'),
});

export const channelTestSchema = z.object({
  ok: z.boolean(),
  result: z.string().describe('What the receiver answered, such as `HTTP 200`, or why it could not be reached.'),
});

export type ChannelSummary = z.infer<typeof channelSummarySchema>;
type ChannelTest = z.infer<typeof channelTestSchema>;

function routingOf({ name, projects, kinds, minSeverity, groupWaitSeconds, enabled }: Routing): Routing {
  return { name, projects, kinds, minSeverity, groupWaitSeconds, enabled };
}

function present(row: ChannelRow): ChannelSummary {
  const visible = Object.entries(channelTypeOf(row.type).fields).filter(([, field]) => !field.secret);
  return {
    id: row.id,
    type: row.type as ChannelTypeName,
    ...routingOf(row),
    minSeverity: row.minSeverity as Severity,
    destination: new URL(row.target.url).hostname,
    fields: Object.fromEntries(visible.map(([field]) => [field, row.target[field]])),
    createdAt: toIso(row.createdAt),
    lastAttemptAt: toIsoOrNull(row.lastAttemptAt),
    lastFault: row.lastFault,
  };
}

async function validateChannel(
  body: unknown,
  { allowsPrivate }: Sender,
): Promise<Routing & Pick<ChannelRow, 'type' | 'target'>> {
  const { type, ...given } = parseInput(routingSchema, body);
  const routing = routingOf(given);
  const own = Object.entries(given).filter(([field, value]) => !(field in routing) && value !== null);
  const target = parseInput(channelTypeOf(type).target, Object.fromEntries(own));
  if (!allowsPrivate && (await isKnownPrivate(new URL(target.url))))
    throw new AppError('private_address', PRIVATE_REFUSED);
  return { ...routing, type, target };
}

async function loadChannel(db: Db, id: string): Promise<ChannelRow> {
  const [row] = await db.select().from(channels).where(eq(channels.id, id));
  if (!row) throw notFound('channel');
  return row;
}

export async function listChannels(db: Db, { limit, cursor }: PageQuery): Promise<Page<ChannelSummary>> {
  const { after, order } = newestFirst(cursor, channels.createdAt, channels.id);
  const rows = await db
    .select()
    .from(channels)
    .where(after)
    .orderBy(...order)
    .limit(limit + 1);
  return pageOf(rows, limit, present, (row) => [row.createdAt, row.id]);
}

export async function createChannel(db: Db, body: unknown, sender: Sender): Promise<ChannelSummary> {
  const given = await validateChannel(body, sender);
  const now = sender.now();
  const row = { id: randomUUID(), ...given, createdAt: now, busyUntil: now, lastAttemptAt: null, lastFault: null };
  await db.insert(channels).values(row);
  return present(row);
}

/** Drops the stored keys and passwords when the host changes, because sending them to a new host would reveal them. */
function targetToKeep({ type, target }: ChannelRow, url: unknown): Partial<Target> {
  const hostOf = (address: unknown): string | undefined =>
    URL.canParse(String(address)) ? new URL(String(address)).host : undefined;
  if (url === undefined || hostOf(url) === hostOf(target.url)) return target;
  const secrets = Object.entries(channelTypeOf(type).fields).flatMap(([name, field]) =>
    field.secret && !field.isSigningSecret ? name : [],
  );
  return Object.fromEntries(Object.entries(target).filter(([field]) => !secrets.includes(field)));
}

export async function changeChannel(db: Db, id: string, body: unknown, sender: Sender): Promise<ChannelSummary> {
  const before = await loadChannel(db, id);
  const patch = parseInput(z.looseObject({ type: z.literal(before.type, 'cannot be changed').optional() }), body);
  // Switching a channel off must work even where its address is no longer allowed.
  const guard = patch.url === undefined ? { ...sender, allowsPrivate: true } : sender;
  const after = await validateChannel(
    { ...routingOf(before), ...targetToKeep(before, patch.url), ...patch, type: before.type },
    guard,
  );
  await db.transaction(async (tx) => {
    await tx.update(channels).set(after).where(eq(channels.id, id));
    if (!after.enabled) await failPending(tx, id, 'The channel was switched off');
    else if (!before.enabled || !isSameData(before.target, after.target)) await retryFailed(tx, id, sender.now());
  });
  return present({ ...before, ...after });
}

export async function removeChannel(db: Db, id: string): Promise<void> {
  await loadChannel(db, id);
  await db.transaction(async (tx) => {
    await failPending(tx, id, 'The channel was removed');
    await tx.delete(channels).where(eq(channels.id, id));
  });
}

/** Bypasses the outbox, because a person is waiting for the result. */
export async function testChannel(db: Db, id: string, sender: Sender): Promise<ChannelTest> {
  const outcome = await send(await loadChannel(db, id), [testNotification(sender)], sender);
  await db.update(channels).set(lastAttemptOf(outcome, sender.now())).where(eq(channels.id, id));
  return { ok: outcome.kind === 'sent', result: outcome.result };
}
