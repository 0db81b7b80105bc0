import { sources } from '@/db/schema/hosts';
import { defineDimension } from '../dimension';

export const user = defineDimension({
  name: 'user',
  label: 'User',
  plural: 'users',
  value: sources.user,
  isInSourceRollups: true,
});
