import { sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { groupBy } from '@/lib/base/collections';
import type { EventKey } from '@/lib/events/event';
import { loadInits } from '@/lib/events/store';
import { BASELINE_SESSIONS } from '../check-drift';
import type { SessionHealth } from '../fold';
import { setupFromTranscript } from '../fold-transcript';
import type { Init } from '../servers';
import type { Setup } from '../setup';

export interface SessionWithHealth {
  id: string;
  state: { health: SessionHealth };
}

/** Leaves out the sessions that have shown nothing of their setup. */
export async function loadSetups(tx: Db, subjects: SessionWithHealth[]): Promise<Map<string, Setup>> {
  const initOf = await loadInits(
    tx,
    subjects.flatMap(({ id, state }) => state.health.inits.map(({ eventKey }) => ({ sessionId: id, key: eventKey }))),
  );
  const setups = new Map<string, Setup>();
  for (const { id, state } of subjects) {
    const inits = state.health.inits.flatMap((seen) => {
      const init = initOf({ sessionId: id, key: seen.eventKey });
      return init ? { ...init, ...seen } : [];
    });
    const latest = inits.at(-1);
    const { servers, transcript } = state.health;
    const setup = latest ? { inits, latest, servers } : transcript && setupFromTranscript(transcript);
    if (setup) setups.set(id, setup);
  }
  return setups;
}

/** Loads, for each session, the last `init` of the sessions that started in its project in the month before it. */
export async function loadBaselines(tx: Db, sessionIds: string[]): Promise<(sessionId: string) => Init[]> {
  const rows = await tx.execute<Record<keyof EventKey | 'of', string>>(sql`
    select ${sessions.id} as of, earlier.id as "sessionId", earlier.init_key as key
    from ${sessions}, lateral (
      select id, init_key from ${sessions} as other
      where other.project = ${sessions.project} and other.init_key is not null
        and (other.started_at, other.id) < (${sessions.startedAt}, ${sessions.id})
        and other.started_at > ${sessions.startedAt} - interval '30 days'
      order by other.started_at desc, other.id desc
      limit ${BASELINE_SESSIONS}
    ) as earlier
    where ${isAnyOf(sessions.id, sessionIds)}`);
  const initOf = await loadInits(
    tx,
    rows.map(({ sessionId, key }) => ({ sessionId, key })),
  );
  const bySession = groupBy(rows, (row) => row.of);
  return (sessionId) => bySession.get(sessionId)?.flatMap((row) => initOf(row) ?? []) ?? [];
}
