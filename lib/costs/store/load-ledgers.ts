import { and, exists, not, type SQL, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { messages, quarterOfMessage } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { pipelined } from '@/db/transaction';
import { groupBy } from '@/lib/base/collections';
import type { Price } from '@/lib/pricing/built-in';
import { promptThresholds } from '@/lib/pricing/pricing';
import type { Counter } from '@/lib/wire/tokens';
import type { Resent } from '../ledger/context';
import type { Ledger, MessageGroup } from '../ledger/ledger';
import { type Inheritance, NO_INHERITANCE } from '../ledger/saved-totals';
import { sessionsSharingMessages } from './owners';
import { loadReports } from './reports';

const PROMPT_SIZE = sql`input + cache_read + cache_write`;

/** The columns are written as text, because drizzle takes longer over this many than Postgres does over the query. */
const total = (counter: Counter | Exclude<keyof Resent, 'compacted'>): SQL<number> =>
  sql.raw(`coalesce(sum(${messages[counter].name}), 0)`).mapWith(Number);

const { sessionId, model, segment, run, subagent, fast, usOnly } = messages;
const ALIKE = { sessionId, model, segment, run, subagent, fast, usOnly };

const GROUP_COLUMNS = {
  ...ALIKE,
  at: sql`min(at)`.mapWith(messages.at),
  promptSize: sql`max(${PROMPT_SIZE})`.mapWith(Number),
  tokens: {
    input: total('input'),
    output: total('output'),
    cacheRead: total('cacheRead'),
    cacheWrite: total('cacheWrite'),
    cacheWrite1h: total('cacheWrite1h'),
    webSearches: total('webSearches'),
  },
  resent: {
    carriedRead: total('carriedRead'),
    carriedWritten: total('carriedWritten'),
    carriedInput: total('carriedInput'),
    expired: total('expired'),
    broken: total('broken'),
  },
};

export function loadMessages(
  tx: Db,
  condition: SQL | undefined,
  prices: Price[],
): Promise<(MessageGroup & { sessionId: string })[]> {
  const tiers = promptThresholds(prices).map((threshold) => sql`${PROMPT_SIZE} > ${threshold}`);
  return tx
    .select(GROUP_COLUMNS)
    .from(messages)
    .where(and(condition, messages.owned))
    .groupBy(...Object.values(ALIKE), quarterOfMessage(messages), sql`(${messages.cacheWrite1h} > 0) is true`, ...tiers)
    .orderBy(sql`min(at), min(id)`)
    .execute();
}

const selectCopied = preparedForIds((db, ids) => {
  const forks = db
    .select({ id: sessions.id })
    .from(sessions)
    .where(and(isAnyOf(sessions.id, ids), sessions.sharesMessages));
  // With `exists`, Postgres reads no message if none of the sessions is a fork, whichever plan it chooses.
  return db
    .select({ id: messages.id, sessionId })
    .from(messages)
    .where(and(exists(forks), sql`${sessionId} = any(array(${forks}))`, not(messages.owned)))
    .orderBy(messages.at, messages.id);
});

async function loadInheritances(tx: Db, sessionIds: string[]): Promise<Map<string, Inheritance>> {
  const copied = await selectCopied(tx, sessionIds);
  const bySession = groupBy(copied, (message) => message.sessionId);
  const reports = await loadReports(tx, await sessionsSharingMessages(tx, [...bySession.keys()]));

  const inheritances = new Map<string, Inheritance>();
  for (const [fork, own] of bySession) {
    const totals = reports.flatMap(({ sessionId, report }) =>
      report.kind === 'saved' && sessionId !== fork ? report : [],
    );
    inheritances.set(fork, { messageIds: own.map((message) => message.id), totals });
  }
  return inheritances;
}

export async function loadLedgers(
  tx: Db,
  sessionIds: string[],
  prices: Price[],
): Promise<(sessionId: string) => Ledger> {
  const [groups, reports, inheritances] = await pipelined(
    loadMessages(tx, isAnyOf(messages.sessionId, sessionIds), prices),
    loadReports(tx, sessionIds),
    loadInheritances(tx, sessionIds),
  );
  const messagesOf = groupBy(groups, (group) => group.sessionId);
  const reportsOf = groupBy(reports, (row) => row.sessionId);
  return (sessionId) => ({
    messages: messagesOf.get(sessionId) ?? [],
    reports: reportsOf.get(sessionId)?.map((row) => row.report) ?? [],
    inheritance: inheritances.get(sessionId) ?? NO_INHERITANCE,
  });
}
