'use client';

// The server enforces rights. These only keep a page from offering what it would refuse.
import { createContext, type ReactNode, useCallback, useContext, useMemo } from 'react';
import { type Access, isSameAccess, may, type Right } from '@/lib/access/authorize';
import { type Ownership, withheldFrom } from '@/lib/access/sharing';
import type { User } from '@/lib/access/users';
import { api } from './api';

export interface PageAccess extends Access {
  userId?: string;
}

export const AccessContext = createContext<PageAccess>({ role: 'viewer' });

export const useAccess = (): PageAccess => useContext(AccessContext);

/** With `projects`, the right must hold in each of them, and without, in at least one. */
export const useMay = (right: Right, projects?: (string | null)[]): boolean => may(useAccess(), right, projects);

/** Inside this, a user who is limited to projects has only the role that they have in this one. */
export function InProject({ project, children }: { project: string; children: ReactNode }): ReactNode {
  const access = useAccess();
  const narrowed = useMemo(() => {
    const grant = access.projects?.find((one) => one.project === project);
    return grant ? { ...access, role: grant.role, projects: [grant] } : access;
  }, [access, project]);
  return <AccessContext value={narrowed}>{children}</AccessContext>;
}

/** Inside this, a user lacks the rights that the session's owner has not shared. */
export function InSession({ session, children }: { session: Ownership; children: ReactNode }): ReactNode {
  const access = useAccess();
  const withheld = withheldFrom(access.userId, session);
  const narrowed = useMemo(() => ({ ...access, withheld }), [access, withheld]);
  return <AccessContext value={narrowed}>{children}</AccessContext>;
}

/**
 * Returns a function that reloads the page if the user's role or projects have changed, because its data and buttons
 * depend on them.
 */
export function useRoleCheck(): () => void {
  const access = useAccess();
  return useCallback(() => {
    api<User>('/account').then(
      (user) => isSameAccess(user, access) || window.location.reload(),
      () => undefined,
    );
  }, [access]);
}

export function IfMay({
  right,
  project,
  children,
}: {
  right: Right;
  project?: string;
  children: ReactNode;
}): ReactNode {
  return useMay(right, project === undefined ? [] : [project]) && children;
}
