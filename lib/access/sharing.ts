// Decides what the owner of a session keeps from everyone else. Ownership only takes rights away: the owner and those
// they share with still need a role that has the right. Pages use this file too.
import type { Right } from './authorize';

export const SHARING_LEVELS = ['private', 'read', 'control'] as const;
export type Sharing = (typeof SHARING_LEVELS)[number];

export interface Ownership {
  owner: { id: string; name: string } | null;
  sharing: Sharing;
}

const WITHHELD: Record<Sharing, Right[]> = { private: ['content', 'respond'], read: ['respond'], control: [] };

/** `userId` is undefined for a token, which owns nothing. */
export const withheldFrom = (userId: string | undefined, { owner, sharing }: Ownership): Right[] =>
  WITHHELD[owner === null || owner.id === userId ? 'control' : sharing];
