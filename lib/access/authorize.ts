import { HttpError } from '@/lib/http/errors';

export type Right = 'read' | 'ingest' | 'respond' | 'manage' | 'sign_in';

/** `operator` is whoever can read the server's owner-only file, on its own machine. */
export type Role = 'admin' | 'read' | 'ingest' | 'operator';

export interface Principal {
  role: Role;
  /** Who did it, for the record. */
  name: string;
  via: 'cookie' | 'token';
}

const RIGHTS: Record<Role, Right[]> = {
  admin: ['read', 'ingest', 'respond', 'manage', 'sign_in'],
  read: ['read'],
  ingest: ['ingest'],
  operator: ['read', 'sign_in'],
};

const ACTIONS: Record<Right, string> = {
  read: 'read sessions and costs',
  ingest: 'send events',
  respond: 'answer alerts or control runs',
  manage: 'see or change settings',
  sign_in: 'make sign-in links',
};

/** The one place that decides who may do what. */
export const may = (principal: Pick<Principal, 'role'> | undefined, right: Right): boolean =>
  principal !== undefined && RIGHTS[principal.role].includes(right);

export function authorize(principal: Principal | undefined, right: Right): asserts principal is Principal {
  if (!principal) throw new HttpError(401, 'unauthenticated', 'Sign in, or send a valid token.');
  if (!may(principal, right)) throw new HttpError(403, 'forbidden', `This token may not ${ACTIONS[right]}.`);
}
