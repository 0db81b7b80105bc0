import { either, greatest, insertRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { usageWindows } from '@/db/schema/health';
import type { UsageWindow } from '../fold/symptoms';

export async function storeWindows(
  tx: Db,
  seen: (Omit<UsageWindow, 'eventKey'> & { sessionId: string })[],
): Promise<void> {
  const rows = seen.flatMap(({ sessionId, name, resetsAt, utilization = null, blocked, at }) =>
    resetsAt === undefined ? [] : { sessionId, name: name ?? 'unknown', resetsAt, utilization, blocked, at },
  );
  await insertRows(tx, usageWindows, rows, {
    on: ['resetsAt', 'name', 'sessionId'],
    merge: { utilization: greatest, blocked: either, at: greatest },
  });
}
