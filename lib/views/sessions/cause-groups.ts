// Groups sessions by what is wrong with them, so that one outage cannot fill the overview.
import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { findings } from '@/db/schema/health';
import { sessions } from '@/db/schema/sessions';

const SESSIONS_LISTED = 10;

export const causeGroupSchema = z.object({
  id: z.string(),
  sessionIds: z.array(z.string()).describe(`The first ${SESSIONS_LISTED} of its sessions.`),
  total: z.int(),
  projectCount: z.int(),
  hostCount: z.int(),
});

export type CauseGroup = z.infer<typeof causeGroupSchema>;

/** A status that needs attention has an alert rule of the same name, which has already stored the session's cause. */
const CAUSE_OF_STATUS = sql`(
  select concat_ws(' ', found ->> 'cause', case when found ->> 'isByProject' = 'true' then ${sessions.project} end)
  from jsonb_path_query(${sessions.conditions}, '$[*]') as found where found ->> 'kind' = ${sessions.status} limit 1)`;

const CAUSE_OF_FINDINGS = sql`(
  select ${sessions.project} || ' ' || string_agg(concat_ws(' ', code, subject), ' ' order by code, subject)
  from ${findings} where ${findings.sessionId} = ${sessions.id} and ${findings.isError} and ${sessions.reason} is null)`;

const GROUP_ID = sql`left(md5(${sessions.status} || ' ' || coalesce(${CAUSE_OF_STATUS}, ${CAUSE_OF_FINDINGS}, ${sessions.id})), 12)`;

/** Selects a JSON list of groups. Each takes the place of its first session in `orderBy`. */
export const causeGroupsOf = (where: SQL, orderBy: SQL[], limit: number): SQL =>
  sql`to_jsonb(array(
    select jsonb_build_object(
      'id', group_id,
      'sessionIds', (array_agg(id order by place))[1:${sql.raw(String(SESSIONS_LISTED))}],
      'total', count(*),
      'projectCount', count(distinct project),
      'hostCount', count(distinct host_id))
    from (
      select id, project, host_id, ${GROUP_ID} as group_id, row_number() over (order by ${sql.join(orderBy, sql`, `)}) as place
      from ${sessions} where ${where}) as placed
    group by group_id order by min(place) limit ${limit}))`;
