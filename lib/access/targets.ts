// Finds the projects and the owners of the thing that a request's path names.
import { and, isNotNull, type SQL, sql } from 'drizzle-orm';
import { qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { alertMembers, silences } from '@/db/schema/alerts';
import { sources } from '@/db/schema/hosts';
import { executions } from '@/db/schema/jobs';
import { runs, sessions } from '@/db/schema/sessions';
import { personOf } from './people';
import type { Ownership } from './sharing';

interface TargetKind {
  noun: string;
  projectsOf(id: string): SQL;
  /** Selects the sessions that a request about it reads or controls. */
  isSessionOf?(id: string): SQL;
}

/** The keys are the first part of a path, as in `/api/v1/sessions/ID/events`. */
const KINDS = new Map<string, TargetKind>(
  Object.entries({
    sessions: {
      noun: 'session',
      projectsOf: (id) => sql`select project from ${sessions} where id = ${id}`,
      isSessionOf: (id) => sql`${sessions.id} = ${id}`,
    },
    silences: { noun: 'silence', projectsOf: (id) => sql`select project from ${silences} where id = ${id}` },
    alerts: {
      noun: 'alert',
      projectsOf: (id) => sql`select distinct project from ${alertMembers} where alert_id = ${id}`,
    },
    executions: {
      noun: 'execution',
      projectsOf: (id) => sql`select project from ${executions} where id = ${id}
        union select project from ${sources} join ${runs} on ${runs.sourceId} = ${sources.id}
          join ${sessions} on ${sessions.id} = ${runs.sessionId} where ${sources.executionId} = ${id}`,
      isSessionOf: (id) => sql`${sessions.id} in (select last_session_id from ${sources} where execution_id = ${id})`,
    },
  } satisfies Record<string, TargetKind>),
);

export interface Target {
  noun: string;
  /** This is empty if there is no such thing. Null stands for a part that is about the whole team. */
  projects: (string | null)[];
}

/** Returns undefined for a kind of thing that does not belong to projects. */
export async function loadTarget(db: Db, collection: string, id: string): Promise<Target | undefined> {
  const kind = KINDS.get(collection);
  if (!kind) return undefined;
  const rows = await db.execute<{ project: string | null }>(kind.projectsOf(id));
  return { noun: kind.noun, projects: rows.map(({ project }) => project) };
}

export async function loadOwnerships(db: Db, collection: string, id: string): Promise<Ownership[]> {
  const isAmong = KINDS.get(collection)?.isSessionOf?.(id);
  if (!isAmong) return [];
  return db
    .select({ owner: personOf(qualified(sessions.ownerId)), sharing: sessions.sharing })
    .from(sessions)
    .where(and(isAmong, isNotNull(sessions.ownerId)));
}
