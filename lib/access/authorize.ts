import { AppError } from '@/lib/base/errors';

export const USER_ROLES = ['admin', 'member', 'viewer'] as const;
export type UserRole = (typeof USER_ROLES)[number];

/**
 * `read` and `ingest` are the scopes of tokens. `automation` is whoever has RUNVIGIL_ADMIN_TOKEN. `operator` is whoever
 * can read the key in the server's `local-server.json`.
 */
export type Role = UserRole | 'read' | 'ingest' | 'automation' | 'operator';

const ACTIONS = {
  read: 'read status and costs',
  content: 'read the content of sessions',
  respond: 'answer alerts or control runs',
  manage: 'see or change settings',
  ingest: 'send events',
  operate: 'make sign-in links or backups',
  account: 'have an account',
};

export type Right = keyof typeof ACTIONS;

export const RIGHTS: Record<Role, Right[]> = {
  admin: ['read', 'content', 'respond', 'manage', 'account'],
  member: ['read', 'content', 'respond', 'account'],
  viewer: ['read', 'account'],
  read: ['read', 'content'],
  ingest: ['ingest'],
  automation: ['read', 'content', 'respond', 'manage', 'ingest', 'operate'],
  operator: ['read', 'content', 'manage', 'operate'],
};

export const OPERATOR_NAME = 'The server’s machine';

export interface Principal {
  role: Role;
  /** The audit log records this name. */
  name: string;
  /** Only a person who is signed in with a cookie has this. */
  signIn?: { id: string; userId: string };
}

/** Every decision about who may do what goes through this function. */
export const may = (principal: Pick<Principal, 'role'> | undefined, right: Right): boolean =>
  principal !== undefined && RIGHTS[principal.role].includes(right);

export function authorize(principal: Principal | undefined, right: Right): asserts principal is Principal {
  if (!principal) throw new AppError('unauthenticated', 'Sign in, or send a valid token.');
  if (!may(principal, right))
    throw new AppError('forbidden', `${principal.signIn ? 'Your role' : 'This token'} may not ${ACTIONS[right]}.`);
}
