import { eq, gte, type SQL, sql } from 'drizzle-orm';
import { sessions } from '@/db/schema/sessions';

export interface HealthScope {
  from: number;
  now: number;
  project?: string;
}

export const inProject = ({ project }: HealthScope): SQL =>
  project === undefined ? sql`true` : eq(sessions.project, project);

/** Selects the sessions that were active in the range. */
export const inScope = (scope: HealthScope): SQL =>
  sql`${gte(sessions.lastEventAt, scope.from)} and ${inProject(scope)}`;
