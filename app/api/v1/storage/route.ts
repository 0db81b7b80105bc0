import { route } from '@/lib/http/route';
import { RETENTION, retentionSchema, storedForm } from '@/lib/retention/setting';
import { TEAM } from '@/lib/settings/settings';
import { replaceSetting } from '@/lib/settings/store';
import { loadStorage, storageSchema } from '@/lib/views/storage';

export const GET = route(
  {
    right: 'manage',
    summary: 'The database’s size, how long content is kept, and how many sessions are outdated',
    response: storageSchema,
  },
  ({ runtime }) => loadStorage(runtime.db, runtime.now()),
);

export const PUT = route(
  {
    right: 'manage',
    summary: 'Set how long content is kept',
    body: retentionSchema,
    audit: 'retention.set',
    response: storageSchema,
  },
  async ({ runtime: { db, now }, body }) => {
    await db.transaction((tx) => replaceSetting(tx, { name: RETENTION, project: TEAM, value: storedForm(body) }));
    return loadStorage(db, now());
  },
);
