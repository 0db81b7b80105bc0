import { z } from 'zod';
import type { Db } from '@/db/database';
import { retryingTransaction } from '@/db/transaction';
import { activeUser } from '@/lib/access/users';
import { invalidField } from '@/lib/base/errors';
import { chooseName } from '@/lib/hosts/names';
import { loadHost, setAlwaysOn, setPerson } from '@/lib/hosts/store';
import { nameParam, trimmedName } from '@/lib/query/params';
import { claimHistoryOf } from '@/lib/sessions/store/owners';

export const hostChangeSchema = z
  .strictObject({
    alwaysOn: z.boolean().optional(),
    name: trimmedName.pipe(nameParam).nullish().describe('Null goes back to the name that its agent reports.'),
    personId: nameParam
      .nullish()
      .describe('The user whose host it is. They also get, for good, all that it has sent and that is nobody’s yet.'),
  })
  .refine((change) => Object.keys(change).length > 0, 'Give alwaysOn, a name or a personId.');

export function changeHost(
  db: Db,
  id: string,
  { alwaysOn, name, personId }: z.output<typeof hostChangeSchema>,
): Promise<void> {
  return retryingTransaction(db, async (tx) => {
    await loadHost(tx, id);
    if (alwaysOn !== undefined) await setAlwaysOn(tx, id, alwaysOn);
    if (name !== undefined) await chooseName(tx, id, name);
    if (personId === undefined) return;
    if (personId !== null && !(await activeUser(tx, personId)))
      throw invalidField('personId', 'must be the id of a user');
    await setPerson(tx, id, personId);
    if (personId !== null) await claimHistoryOf(tx, id, personId);
  });
}
