import { sql } from 'drizzle-orm';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { personKeyOf, userIdsWithKey } from '@/lib/access/people';
import { ME, NONE } from '@/lib/base/paths';
import { defineDimension } from '../dimension';

export const PERSON_OF_SESSION = sql`coalesce(${sources.personId}, ${sessions.ownerId})`;

export const person = defineDimension({
  name: 'person',
  label: 'Person',
  plural: 'people',
  valueLabels: { [ME]: 'Me' },
  value: personKeyOf(PERSON_OF_SESSION),
  // A session gains an owner when someone resumes it, which must not give them what it spent before.
  spendValue: personKeyOf(sources.personId),
  matchesSession: (key) =>
    key === NONE
      ? sql`${PERSON_OF_SESSION} is null`
      : sql`(${sources.personId} = any(${userIdsWithKey(key)}) or ${sessions.ownerId} = any(${userIdsWithKey(key)}))`,
});
