'use client';

import type { ReactNode } from 'react';
import { send, useApi } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Button } from '@/app/_ui/controls';
import { Form, TextField, textIn } from '@/app/_ui/form';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { PasswordField } from '@/app/_ui/password-field';
import { describeProjects, ROLE_DESCRIPTIONS } from '@/app/_ui/roles';
import type { User } from '@/lib/access/users';
import { NotificationsPanel } from './notifications-panel';

const change = (fields: object): Promise<unknown> => send('PATCH', '/account', fields);

function Profile({ user: { name, email, role, projects } }: { user: User }): ReactNode {
  const action = useAction(change);
  return (
    <Panel title="Profile" padded>
      <Form action={action} submit="Save" onSubmit={(form) => action.mutate({ name: textIn(form, 'name') })}>
        <p className="wrap-anywhere text-soft">
          {email && `${email}. `}
          {ROLE_DESCRIPTIONS[role].label}. {ROLE_DESCRIPTIONS[role].may}
          {projects && ` Limited to: ${describeProjects(projects)}.`}
        </p>
        <TextField label="Name" name="name" defaultValue={name} maxLength={100} required />
      </Form>
    </Panel>
  );
}

function Password({ user: { email, hasPassword } }: { user: User }): ReactNode {
  const action = useAction(change);
  if (email !== null && !hasPassword) return null;
  return (
    <Panel title="Password" padded>
      <Form action={action} submit="Set the password" onSubmit={(form) => action.mutate(Object.fromEntries(form))}>
        {email === null ? (
          <>
            <p className="text-soft">
              You came by a printed link. With an address and a password you need none, and the server stops printing
              them.
            </p>
            <TextField type="email" label="Email address" name="email" autoComplete="username" required />
          </>
        ) : (
          <PasswordField label="Current password" name="currentPassword" />
        )}
        <PasswordField key={email} label="New password" name="password" isNew />
      </Form>
    </Panel>
  );
}

export function AccountView(): ReactNode {
  const query = useApi<User>('/account', {}, { isCostly: true });
  return (
    <div className="mx-auto flex w-full max-w-lg flex-col gap-section">
      <PageHeader title="Your account">
        <form method="post" action="/sign-out">
          <Button type="submit">Sign out</Button>
        </form>
      </PageHeader>
      <Loaded query={query}>
        {(user) => (
          <>
            <Profile user={user} />
            <NotificationsPanel />
            <Password user={user} />
          </>
        )}
      </Loaded>
    </div>
  );
}
