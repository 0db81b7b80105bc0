'use client';

// The server enforces rights. These only keep a page from offering what it would refuse.
import { createContext, type ReactNode, useCallback, useContext } from 'react';
import { may, type Right, type Role } from '@/lib/access/authorize';
import type { User } from '@/lib/access/users';
import { api } from './api';

export const RoleContext = createContext<Role>('viewer');

export const useMay = (right: Right): boolean => may({ role: useContext(RoleContext) }, right);

/**
 * Returns a function that reloads the page if the user's role has changed, because its data and buttons depend on the
 * role.
 */
export function useRoleCheck(): () => void {
  const role = useContext(RoleContext);
  return useCallback(() => {
    api<User>('/account').then(
      (user) => user.role !== role && window.location.reload(),
      () => undefined,
    );
  }, [role]);
}

export function IfMay({ right, children }: { right: Right; children: ReactNode }): ReactNode {
  return useMay(right) && children;
}
