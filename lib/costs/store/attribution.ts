// Decides which source each row of spend is charged to. A session may be resumed on another host or by another user, and
// what it spent before that must stay where it was.
import { sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import type { spend } from '@/db/schema/ledger';
import { runs, sessionStates, sessions } from '@/db/schema/sessions';
import { compoundKey } from '@/lib/base/collections';

type AttributedSpend = typeof spend.$inferSelect;

export type UnattributedSpend = Omit<AttributedSpend, 'sourceId'>;

const SOURCES_OF_RUNS = sql<Record<number, string> | null>`(
  select jsonb_object_agg(number, source_id) from ${runs} where session_id = ${sessions}.id)`;

/** While a session has no current run, its own source is its transcript's, and its state need not be read. */
const SOURCE_OF_TRANSCRIPT = sql<string>`coalesce(
  case when ${sessions}.last_run > 0 then (
    select state -> 'transcript' ->> 'sourceId' from ${sessionStates} where session_id = ${sessions}.id
  ) end, ${sessions}.source_id)`;

const selectSources = preparedForIds((db, ids) =>
  db
    .select({ id: sessions.id, ofRuns: SOURCES_OF_RUNS, ofTranscript: SOURCE_OF_TRANSCRIPT })
    .from(sessions)
    .where(isAnyOf(sessions.id, ids)),
);

const quarterKeyOf = ({ sessionId, quarter }: UnattributedSpend): string => compoundKey(sessionId, quarter);

/** Gives each row its source. `stored` are the rows that they replace. */
type Attribute = (rows: UnattributedSpend[], stored: AttributedSpend[]) => AttributedSpend[];

/**
 * A run's spend is charged to the run's source. Spend that only a transcript shows has no run, so each quarter hour of it
 * stays with the source that first showed it.
 */
export async function loadAttribution(tx: Db, sessionIds: string[]): Promise<Attribute> {
  const found = await selectSources(tx, sessionIds);
  const sourcesOf = new Map(found.map((session) => [session.id, session]));
  return (rows, stored) => {
    const earlier = new Map(stored.filter(({ run }) => run === 0).map((row) => [quarterKeyOf(row), row.sourceId]));
    return rows.map((row) => {
      const { ofRuns, ofTranscript } = sourcesOf.get(row.sessionId) as (typeof found)[number];
      return { sourceId: ofRuns?.[row.run] ?? earlier.get(quarterKeyOf(row)) ?? ofTranscript, ...row };
    });
  };
}
