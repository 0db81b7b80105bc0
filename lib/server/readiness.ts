import { sql } from 'drizzle-orm';
import pTimeout from 'p-timeout';
import type { Db } from '@/db/database';
import { AppError } from '@/lib/base/errors';
import { SECOND } from '@/lib/base/time';

const TIMEOUT_MS = 5 * SECOND;

export async function requireReady(db: Db): Promise<void> {
  const message = new AppError('unavailable', 'The database does not answer.', 2);
  await pTimeout(db.execute(sql`select 1`), { milliseconds: TIMEOUT_MS, message });
}
