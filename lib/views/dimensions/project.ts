import { spend, spendRollups } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { PROJECTS_IN_USE } from '@/lib/projects/in-use';
import { defineDimension } from '../dimension';

export const project = defineDimension({
  name: 'project',
  label: 'Project',
  plural: 'projects',
  value: sessions.project,
  spendValue: spend.project,
  rollupValue: spendRollups.project,
  isInSourceRollups: true,
  choices: PROJECTS_IN_USE,
});
