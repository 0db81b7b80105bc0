import { inArray } from 'drizzle-orm';
import { isAnyOf, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { messages } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { groupBy } from '@/lib/base/collections';
import { beyond, isEmpty, larger, type Tokens, tokensFrom } from '@/lib/wire/tokens';
import { Ownership } from '../ledger/ownership';
import { loadReports } from './reports';

/** Returns these sessions, and every other one that holds any of their messages. */
export async function sessionsSharingMessages(tx: Db, sessionIds: string[]): Promise<string[]> {
  if (sessionIds.length === 0) return [];
  const shown = tx.select({ id: messages.id }).from(messages).where(isAnyOf(messages.sessionId, sessionIds));
  const sharingIds = await tx
    .selectDistinct({ id: messages.sessionId })
    .from(messages)
    .where(inArray(messages.id, shown));
  return sharingIds.map((session) => session.id);
}

/** Decides again who owns the messages of these sessions, and returns every session whose ledger may have changed. */
export async function reassignOwners(tx: Db, sessionIds: string[]): Promise<string[]> {
  const sharingIds = await sessionsSharingMessages(tx, sessionIds);
  if (sharingIds.length === 0) return [];
  // The update also locks them.
  await tx.update(sessions).set({ sharesMessages: true }).where(isAnyOf(sessions.id, sharingIds));

  const rows = await tx.select().from(messages).where(isAnyOf(messages.sessionId, sharingIds));
  const usages = rows.map((row) => ({
    ...row,
    ...tokensFrom((counter) => row[counter] ?? 0),
    streamed: row.segment !== null,
  }));
  const saved = (await loadReports(tx, sharingIds))
    .filter(({ report }) => report.kind === 'saved')
    .map(({ key, sessionId, report }) => ({ id: key, sessionId, at: report.at, streamed: false }));
  const ownership = new Ownership([...usages, ...saved]);

  const losers: { sessionId: string; id: string; owned: false }[] = [];
  const winners: (Tokens & { sessionId: string; id: string; owned: true })[] = [];
  for (const [id, holders] of groupBy(usages, (usage) => usage.id)) {
    // Every holder of a message has been loaded only if one of the given sessions holds it.
    if (!holders.some((holder) => sessionIds.includes(holder.sessionId))) continue;
    const owner = ownership.ownerOf(holders);
    const tokens = holders.reduce<Tokens>(larger, owner);
    if (!owner.owned || !isEmpty(beyond(tokens, owner)))
      winners.push({ sessionId: owner.sessionId, id, owned: true, ...tokens });
    for (const holder of holders)
      if (holder.owned && holder !== owner) losers.push({ sessionId: holder.sessionId, id, owned: false });
  }
  await updateRows(tx, messages, losers, ['sessionId', 'id']);
  await updateRows(tx, messages, winners, ['sessionId', 'id']);
  return sharingIds;
}
