// A merge leaves channels and silences the names that they were given, so that they follow a project out of it again.
import { gt } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { silences } from '@/db/schema/alerts';
import type { Matcher, Route } from '@/lib/channels/routing';
import type { Names } from '@/lib/projects/names';

export const underCurrentNames = (route: Route, { current }: Names): Route => ({
  ...route,
  projects: route.projects.map(current),
});

export async function silencesInForce(db: Db, { current }: Names, now: number): Promise<Matcher[]> {
  const rows = await db.select().from(silences).where(gt(silences.until, now));
  return rows.map((silence) => ({ ...silence, project: silence.project && current(silence.project) }));
}
