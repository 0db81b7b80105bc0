'use client';

import type { ReactNode } from 'react';
import { expectSignOut, send, useApi } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Button } from '@/app/_ui/controls';
import { Form, TextField, textIn } from '@/app/_ui/form';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { describeProjects, ROLE_DESCRIPTIONS } from '@/app/_ui/roles';
import type { User } from '@/lib/access/users';
import type { Account } from '@/lib/auth/account';
import { MachinesPanel } from './machines-panel';
import { NotificationsPanel } from './notifications-panel';
import { OwnChannelsPanel } from './own-channels-panel';
import { PasswordPanel } from './password-panel';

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

export function AccountView(): ReactNode {
  const query = useApi<Account>('/account', {}, { isCostly: true });
  return (
    <div className="mx-auto flex w-full max-w-3xl flex-col gap-section">
      <PageHeader title="Your account">
        <form method="post" action="/sign-out" onSubmit={expectSignOut}>
          <Button type="submit">Sign out</Button>
        </form>
      </PageHeader>
      <Loaded query={query}>
        {(user) => (
          <>
            <Profile user={user} />
            <MachinesPanel />
            <OwnChannelsPanel />
            <NotificationsPanel />
            <PasswordPanel account={user} />
          </>
        )}
      </Loaded>
    </div>
  );
}
