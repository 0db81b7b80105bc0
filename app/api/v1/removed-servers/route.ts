import { z } from 'zod';
import { acceptRemoval, undoRemoval } from '@/lib/health/store/removals';
import { route } from '@/lib/http/route';
import { nameParam } from '@/lib/query/params';

const MAX_HOSTS = 200;

const serverInProject = z.strictObject({ server: nameParam, project: nameParam });

export const POST = route(
  {
    right: 'respond',
    summary: 'Accept that an MCP server was removed on purpose',
    body: serverInProject.extend({ hosts: z.array(nameParam).min(1).max(MAX_HOSTS) }),
    status: 204,
    audit: 'removal.accept',
  },
  async ({ runtime: { db, bus, now }, body }) => {
    await bus.publish(await acceptRemoval(db, body, now()));
    await bus.publishOther();
  },
);

export const DELETE = route(
  {
    right: 'respond',
    summary: 'Expect a removed MCP server again',
    query: serverInProject.extend({ host: nameParam }),
    status: 204,
    audit: 'removal.undo',
  },
  async ({ runtime: { db, bus }, query }) => {
    await bus.publish(await undoRemoval(db, query));
    await bus.publishOther();
  },
);
