import { sql } from 'drizzle-orm';
import { sessions } from '@/db/schema/sessions';

/** A subquery that lists each project as `name`. It skips through the index instead of reading every session. */
export const PROJECTS_IN_USE = sql`(with recursive next(name) as (
  select min(project) from ${sessions}
  union all select (select min(project) from ${sessions} where project > name) from next where name is not null
) select name from next where name is not null)`;
