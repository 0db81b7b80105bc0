import { sql } from 'drizzle-orm';
import { dailyRollups, spend, spendRollups } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { defineDimension } from '../dimension';

export const model = defineDimension({
  name: 'model',
  label: 'Model',
  plural: 'models',
  value: sessions.model,
  spendValue: spend.model,
  rollupValue: spendRollups.model,
  isInSourceRollups: true,
  // A session can spend on other models than its main one, for example in subagents.
  matchesSession: (name) => sql`(${sessions.model} = ${name}
      or exists (select from ${spend} where ${spend.sessionId} = ${sessions.id} and ${spend.model} = ${name}))`,
  choices: sql`select model from ${dailyRollups}`,
});
