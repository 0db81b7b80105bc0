'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Command } from '@/app/_ui/command';
import { Form, SelectField, TextField, textIn } from '@/app/_ui/form';
import { Notice } from '@/app/_ui/notice';
import { ROLE_CHOICES, ROLE_DESCRIPTIONS } from '@/app/_ui/roles';
import type { Grant, UserRole } from '@/lib/access/authorize';
import type { NewInvitation } from '@/lib/access/invitations';
import { INVITATION_DAYS } from '@/lib/access/limits';
import { isLoopback } from '@/lib/wire/address';
import { ProjectsField } from '../projects-field';

/** If a `user` is given, the link resets that user's password. */
export function InviteForm({ user }: { user?: { email: string; role: UserRole; hasSso: boolean } }): ReactNode {
  const [role, setRole] = useState<UserRole>(user?.role ?? 'member');
  const [projects, setProjects] = useState<Grant[] | null>(null);
  const limit = role === 'admin' ? null : projects;
  const action = useAction((email: string) =>
    send<NewInvitation>('POST', '/invitations', { email, role, projects: limit ?? undefined, reset: user && true }),
  );
  if (action.data) {
    return (
      <div className="flex flex-col gap-3">
        <p className="wrap-anywhere">
          Send this link to {action.data.email}. It works once, within {INVITATION_DAYS} days, and is not shown again.
        </p>
        <Command>{action.data.url}</Command>
        {isLoopback(new URL(action.data.url).hostname) && (
          <Notice tone="caution">
            <p>It opens only on the server’s own machine. The Hosts page says how to put the server on your network.</p>
          </Notice>
        )}
      </div>
    );
  }
  return (
    <Form
      action={action}
      submit="Make the link"
      onSubmit={(form) => action.mutate(user?.email ?? textIn(form, 'email'))}
    >
      {user ? (
        <p className="wrap-anywhere">
          Whoever has the link can choose a new password for {user.email}. The old one works until then.
          {user.hasSso &&
            ` For ${INVITATION_DAYS} days, a new account with this address at your sign-on provider can also take this user’s place, without the link.`}
        </p>
      ) : (
        <>
          <TextField type="email" label="Email address" name="email" autoComplete="off" required />
          {role !== 'admin' && <ProjectsField value={projects} onChange={setProjects} />}
          {!limit && (
            <SelectField
              label="Role"
              hint={ROLE_DESCRIPTIONS[role].may}
              value={role}
              choices={ROLE_CHOICES}
              onChange={(chosen) => setRole(chosen as UserRole)}
            />
          )}
        </>
      )}
    </Form>
  );
}
