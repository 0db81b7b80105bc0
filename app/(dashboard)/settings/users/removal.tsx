'use client';

import type { ReactNode } from 'react';
import { useWholeList } from '@/app/_data/use-whole-list';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { RemoveButton } from '@/app/_ui/remove-column';
import type { User } from '@/lib/access/users';
import { formatSome } from '@/lib/base/format';
import type { TokenSummary } from '@/lib/views/tokens';
import { TokenTable } from '../tokens/token-table';

const namesOf = (tokens: TokenSummary[]): string => formatSome(tokens.map(({ name }) => `“${name}”`));

export function RemoveUserButton({ user: { id, name } }: { user: User }): ReactNode {
  const made = (useWholeList<TokenSummary>('/tokens').data ?? []).filter(({ madeByUserId }) => madeByUserId === id);
  const [personal, others] = [made.filter(({ person }) => person), made.filter(({ person }) => !person)];
  const consequence = [
    'They are signed out at once, and their invitations and channels end.',
    personal.length > 0 && `Their personal tokens are revoked: ${namesOf(personal)}.`,
    others.length > 0 && `The team’s tokens that they made stay until you revoke them: ${namesOf(others)}.`,
  ];
  return (
    <RemoveButton verb="Remove" name={name} consequence={consequence.filter(Boolean).join(' ')} path={`/users/${id}`} />
  );
}

export function TokensOfRemovedUsers(): ReactNode {
  const left = (useWholeList<TokenSummary>('/tokens').data ?? []).filter(({ isMakerRemoved }) => isMakerRemoved);
  return (
    left.length > 0 && (
      <Panel title="Tokens that removed users made" count={left.length}>
        <TokenTable tokens={left} />
        <PanelNote>
          These still work, because the team may rely on them. Replace each one, and then revoke it.
        </PanelNote>
      </Panel>
    )
  );
}
