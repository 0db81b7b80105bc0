import { AppError } from '@/lib/base/errors';
import { isSameData } from '@/lib/base/json';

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
  own: 'have hosts, sessions or channels of its own',
};

export type Right = keyof typeof ACTIONS;

export const RIGHTS: Record<Role, Right[]> = {
  admin: ['read', 'content', 'respond', 'manage', 'account', 'own'],
  member: ['read', 'content', 'respond', 'account', 'own'],
  viewer: ['read', 'account'],
  read: ['read', 'content'],
  ingest: ['ingest'],
  automation: ['read', 'content', 'respond', 'manage', 'ingest', 'operate'],
  operator: ['read', 'content', 'manage', 'operate'],
};

export const OPERATOR_NAME = 'The server’s machine';

/** Settings belong to the whole team, so nobody is an admin of one project. The stronger role comes first. */
export const PROJECT_ROLES = ['member', 'viewer'] as const;
export type ProjectRole = (typeof PROJECT_ROLES)[number];

export interface Grant {
  project: string;
  role: ProjectRole;
}

export interface Access {
  /** For a user who is limited to projects, this is the strongest of their roles. */
  role: Role;
  /** The only projects that the caller may know of, by their current names. Without this, the role covers all. */
  projects?: Grant[] | null;
  /** A session's page sets these to the rights that the session's owner has not shared. */
  withheld?: Right[];
}

export interface Principal extends Access {
  /** The audit log records this name. */
  name: string;
  /** Only a person who is signed in with a cookie has this. */
  signIn?: { id: string; userId: string };
  /** Only a token from the database has this. */
  token?: { id: string; personId: string | null };
}

/**
 * Every decision about who may do what goes through this function. With `projects`, the right must hold in each of
 * them, and without, in at least one.
 */
export function may(access: Access | undefined, right: Right, projects: (string | null)[] = []): boolean {
  if (!access || !RIGHTS[access.role].includes(right) || access.withheld?.includes(right)) return false;
  return !access.projects || projects.every((project) => projectsWith(access, right).some((one) => one === project));
}

/** Returns the projects in which a caller who is limited to some has this right. */
export const projectsWith = ({ projects }: Access, right: Right): string[] =>
  (projects ?? []).flatMap(({ project, role }) => (RIGHTS[role].includes(right) ? project : []));

export const isSameAccess = (a: Access, b: Access): boolean =>
  a.role === b.role && isSameData(a.projects ?? null, b.projects ?? null);

export function authorize(
  principal: Principal | undefined,
  right: Right,
  projects: (string | null)[] = [],
): asserts principal is Principal {
  if (!principal) throw new AppError('unauthenticated', 'Sign in, or send a valid token.');
  if (may(principal, right, projects)) return;
  const allowed = may(principal, right) ? projectsWith(principal, right).join(', ') : '';
  const who = principal.signIn ? 'Your role' : 'This token';
  throw new AppError(
    'forbidden',
    allowed ? `${who} may ${ACTIONS[right]} only in ${allowed}.` : `${who} may not ${ACTIONS[right]}.`,
  );
}
