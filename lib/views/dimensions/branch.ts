import { sessions } from '@/db/schema/sessions';
import { defineDimension } from '../dimension';

export const branch = defineDimension({
  name: 'branch',
  label: 'Branch',
  plural: 'branches',
  value: sessions.branch,
});
