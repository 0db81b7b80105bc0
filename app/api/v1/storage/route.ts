import { route } from '@/lib/http/route';
import { RETENTION, retentionChangeSchema, retentionOf, storedForm } from '@/lib/retention/setting';
import { TEAM } from '@/lib/settings/settings';
import { loadSettings, replaceSetting } from '@/lib/settings/store';
import { loadStorage, storageSchema } from '@/lib/views/storage';

export const GET = route(
  {
    right: 'manage',
    summary:
      'The database’s size and growth, its retention, and how many sessions are still to be updated or compacted',
    response: storageSchema,
  },
  ({ runtime }) => loadStorage(runtime.db, runtime.now()),
);

export const PUT = route(
  {
    right: 'manage',
    summary: 'Set how long content and events are kept, and the size of the disk',
    body: retentionChangeSchema,
    audit: 'retention.set',
    response: storageSchema,
  },
  async ({ runtime: { db, now }, body }) => {
    await db.transaction(async (tx) => {
      const value = storedForm({ ...retentionOf(await loadSettings(tx)), ...body });
      await replaceSetting(tx, { name: RETENTION, project: TEAM, value });
    });
    return loadStorage(db, now());
  },
);
