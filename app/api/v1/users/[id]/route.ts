import { z } from 'zod';
import { USER_ROLES } from '@/lib/access/authorize';
import { removeUser, setRole } from '@/lib/access/users';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

const body = z.strictObject({ role: z.enum(USER_ROLES) });

export const PATCH = route(
  { right: 'manage', summary: 'Change a user’s role', params: idParams, body, status: 204, audit: 'user.change' },
  async ({ runtime, params, body }) => {
    await setRole(runtime.db, params.id, body.role);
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
