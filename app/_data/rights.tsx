'use client';

// The server enforces rights. These only keep a page from offering what it would refuse.
import { createContext, type ReactNode, useContext } from 'react';
import { may, type Right, type Role } from '@/lib/access/authorize';

export const RoleContext = createContext<Role>('viewer');

export const useMay = (right: Right): boolean => may({ role: useContext(RoleContext) }, right);

export function IfMay({ right, children }: { right: Right; children: ReactNode }): ReactNode {
  return useMay(right) && children;
}
