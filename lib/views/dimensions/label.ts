import { sources } from '@/db/schema/hosts';
import { defineDimension } from '../dimension';

export const label = defineDimension({
  name: 'label',
  label: 'Label',
  plural: 'labels',
  value: sources.labels,
  isInSourceRollups: true,
  hasKeys: true,
});
