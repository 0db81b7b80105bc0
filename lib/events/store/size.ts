import { min } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { eventContents, events, searchTexts } from '@/db/schema/events';
import { sizeOf } from '@/db/size';

interface EventStorage {
  eventBytes: number;
  contentBytes: number;
  oldestContentAt: number | null;
}

export async function loadEventStorage(db: Db): Promise<EventStorage> {
  const [storage] = await db
    .select({
      eventBytes: sizeOf(events),
      contentBytes: sizeOf(eventContents, searchTexts),
      oldestContentAt: min(eventContents.storedAt),
    })
    .from(eventContents);
  return storage as EventStorage;
}
