import { z } from 'zod';
import { USER_ROLES } from '@/lib/access/authorize';
import { grantsParam } from '@/lib/access/grants';
import { changeAccess, removeUser } from '@/lib/access/users';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

const body = z
  .strictObject({ role: z.enum(USER_ROLES).optional(), projects: grantsParam })
  .refine(({ role, projects }) => role !== undefined || projects !== undefined, 'Give a role or projects.');

export const PATCH = route(
  {
    right: 'manage',
    summary: 'Change a user’s role or projects',
    params: idParams,
    body,
    status: 204,
    audit: 'user.change',
  },
  async ({ runtime, params, body }) => {
    await changeAccess(runtime.db, params.id, body);
    await runtime.bus.publishAccess();
  },
);

export const DELETE = route(
  { right: 'manage', summary: 'Remove a user', params: idParams, status: 204, audit: 'user.remove' },
  async ({ runtime, params }) => {
    await removeUser(runtime.db, params.id, runtime.now());
    await runtime.bus.publishAccess();
  },
);
