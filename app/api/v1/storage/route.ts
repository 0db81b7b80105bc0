import { route } from '@/lib/http/route';
import { RETENTION, retentionSchema, storedForm } from '@/lib/retention/setting';
import { TEAM } from '@/lib/settings/settings';
import { replaceSetting } from '@/lib/settings/store';
import { loadStorage, storageSchema } from '@/lib/views/storage';

export const GET = route(
  { right: 'manage', summary: 'The database’s size, and how long content is kept', response: storageSchema },
  ({ runtime }) => loadStorage(runtime.db),
);

export const PUT = route(
  {
    right: 'manage',
    summary: 'Set how long content is kept',
    body: retentionSchema,
    audit: 'retention.set',
    response: storageSchema,
  },
  async ({ runtime: { db }, body }) => {
    await db.transaction((tx) => replaceSetting(tx, { name: RETENTION, project: TEAM, value: storedForm(body) }));
    return loadStorage(db);
  },
);
