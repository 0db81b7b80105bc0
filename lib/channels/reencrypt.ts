import { eq } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { channels } from '@/db/schema/alerts';
import type { Keyring } from './encryption';
import { encryptionOf, readTarget, toStoredTarget } from './stored-target';

/**
 * Encrypts with the current key every target that is in plain text or under an older key. One that cannot be read is
 * left as it is, because its key may still be found.
 */
export async function reencryptChannels(db: Db, keys: Keyring): Promise<void> {
  if (!keys.current) return;
  const onlyCurrent = { current: keys.current, older: [] };
  await db.transaction(async (tx) => {
    for (const channel of await tx.select().from(channels).orderBy(channels.id).for('no key update')) {
      const target = readTarget(channel, keys);
      if (!target || encryptionOf(channel, onlyCurrent) === 'encrypted') continue;
      await tx
        .update(channels)
        .set({ target: toStoredTarget({ ...channel, target }, keys) })
        .where(eq(channels.id, channel.id));
    }
  });
}
