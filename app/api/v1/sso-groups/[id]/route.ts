import { z } from 'zod';
import { removeSsoGroup, setSsoGroup, ssoGroupRequestSchema } from '@/lib/access/sso-groups';
import { route } from '@/lib/http/route';
import { nameParam } from '@/lib/query/params';

const params = z.object({ id: nameParam.describe('The group’s name, as the provider sends it.') });

export const PUT = route(
  {
    right: 'manage',
    summary: 'Set the projects that a sign-on group grants',
    params,
    body: ssoGroupRequestSchema,
    status: 204,
    audit: 'sso_group.set',
  },
  async ({ runtime: { db, bus, now }, params, body }) => {
    await setSsoGroup(db, params.id, body, now());
    await bus.publishAccess();
  },
);

export const DELETE = route(
  {
    right: 'manage',
    summary: 'Stop a sign-on group from granting projects',
    params,
    status: 204,
    audit: 'sso_group.remove',
  },
  async ({ runtime: { db, bus, now }, params }) => {
    await removeSsoGroup(db, params.id, now());
    await bus.publishAccess();
  },
);
