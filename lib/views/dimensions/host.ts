import { sql } from 'drizzle-orm';
import { hosts } from '@/db/schema/hosts';
import { defineDimension } from '../dimension';

export const host = defineDimension({
  name: 'host',
  label: 'Host',
  plural: 'hosts',
  value: hosts.name,
  isInSourceRollups: true,
  choices: sql`select name from ${hosts}`,
});
