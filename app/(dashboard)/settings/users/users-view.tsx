'use client';

import type { ReactNode } from 'react';
import { useWholeList } from '@/app/_data/use-whole-list';
import { TextLink } from '@/app/_ui/controls';
import { DialogButton } from '@/app/_ui/dialog';
import { Ago, TimeUntil } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Notice } from '@/app/_ui/notice';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { RemoveButton } from '@/app/_ui/remove-column';
import { describeProjects, ROLE_DESCRIPTIONS } from '@/app/_ui/roles';
import { type Column, Table } from '@/app/_ui/table';
import type { Invitation } from '@/lib/access/invitations';
import type { User } from '@/lib/access/users';
import { InviteForm } from './invite';
import { RemoveUserButton, TokensOfRemovedUsers } from './removal';
import { RoleSelect } from './role-select';
import { UserProjectsButton } from './user-projects';

const signInMethodsOf = ({ hasPassword, hasSso }: User): string =>
  [hasPassword && 'Password', hasSso && 'Single sign-on'].filter(Boolean).join(', ') || 'Printed link';

function UserActions({ user }: { user: User }): ReactNode {
  const { name, email, role, hasSso } = user;
  return (
    <div className="flex flex-wrap justify-end gap-2">
      <UserProjectsButton user={user} />
      {email && (
        <DialogButton small label="Reset…" title={`Reset how ${name} signs in`}>
          {() => <InviteForm user={{ email, role, hasSso }} />}
        </DialogButton>
      )}
      <RemoveUserButton user={user} />
    </div>
  );
}

const USER_COLUMNS: Column<User>[] = [
  {
    title: 'User',
    cell: ({ name, email, projects }) => (
      <>
        <span className="font-medium">{name}</span>
        <p className="truncate text-faint text-small">{email ?? 'No address yet'}</p>
        {projects && (
          <p className="wrap-anywhere whitespace-normal text-small text-soft">
            Limited to: {describeProjects(projects)}
          </p>
        )}
      </>
    ),
  },
  { title: 'Signs in by', className: 'w-48 text-soft max-lg:hidden', cell: signInMethodsOf },
  {
    title: 'Signed in',
    className: 'w-28 text-soft max-md:hidden',
    cell: ({ signedInAt }) => (signedInAt ? <Ago at={signedInAt} /> : '–'),
  },
  { title: 'Role', className: 'w-30', cell: (user) => <RoleSelect user={user} /> },
  { title: 'Actions', untitled: true, className: 'w-28 sm:w-64', cell: (user) => <UserActions user={user} /> },
];

const INVITATION_COLUMNS: Column<Invitation>[] = [
  { title: 'Address', cell: ({ email }) => email },
  { title: 'Projects', className: 'text-soft max-md:hidden', cell: ({ projects }) => describeProjects(projects) },
  {
    title: 'Expires',
    className: 'w-32 text-soft max-md:hidden',
    cell: ({ expiresAt }) => <TimeUntil at={expiresAt} />,
  },
  { title: 'Role', className: 'w-20 text-soft sm:w-30', cell: ({ role }) => ROLE_DESCRIPTIONS[role].label },
  {
    title: 'Actions',
    untitled: true,
    numeric: true,
    className: 'w-28 sm:w-44',
    cell: ({ id, email }) => (
      <RemoveButton verb="Withdraw" name={email} consequence="The link stops working." path={`/invitations/${id}`} />
    ),
  },
];

export function UsersView(): ReactNode {
  const users = useWholeList<User>('/users');
  const invitations = useWholeList<Invitation>('/invitations').data ?? [];
  return (
    <>
      <PageHeader title="Users">
        <DialogButton primary label="Invite…" title="Invite someone">
          {() => <InviteForm />}
        </DialogButton>
      </PageHeader>
      {users.data?.some(({ email }) => email === null) && (
        <Notice>
          <p>
            The first admin has no password yet, and can set one under <TextLink href="/account">Your account</TextLink>
            .
          </p>
        </Notice>
      )}
      <Panel title="People" count={users.data?.length}>
        <Loaded query={users}>{(all) => <Table columns={USER_COLUMNS} rows={all} keyOf={({ id }) => id} />}</Loaded>
      </Panel>
      <TokensOfRemovedUsers />
      {invitations.length > 0 && (
        <Panel title="Open invitations" count={invitations.length}>
          <Table columns={INVITATION_COLUMNS} rows={invitations} keyOf={({ id }) => id} />
        </Panel>
      )}
    </>
  );
}
