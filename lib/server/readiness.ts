import { sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { AppError } from '@/lib/base/errors';
import { SECOND } from '@/lib/base/time';

const PATIENCE_MS = 5 * SECOND;

export async function requireReady(db: Db): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const tooSlow = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new AppError('unavailable', 'The database does not answer.', 2)), PATIENCE_MS);
  });
  await Promise.race([db.execute(sql`select 1`), tooSlow]).finally(() => clearTimeout(timer));
}
