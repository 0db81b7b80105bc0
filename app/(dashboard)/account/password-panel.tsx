'use client';

import type { ReactNode } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Checkbox, Form, TextField } from '@/app/_ui/form';
import { Panel } from '@/app/_ui/panel';
import { PasswordField } from '@/app/_ui/password-field';
import type { Account } from '@/lib/auth/account';
import { plural } from '@/lib/base/format';

export function PasswordPanel({ account: { email, hasPassword, openInvitations } }: { account: Account }): ReactNode {
  const action = useAction((form: FormData) =>
    send('PATCH', '/account', { ...Object.fromEntries(form), withdrawInvitations: form.has('withdrawInvitations') }),
  );
  if (email !== null && !hasPassword) return null;
  return (
    <Panel title="Password" padded>
      <Form action={action} submit="Set the password" onSubmit={(form) => action.mutate(form)}>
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
        {openInvitations > 0 && (
          <div>
            <Checkbox name="withdrawInvitations">
              Also withdraw the {plural(openInvitations, 'open invitation')} that I made
            </Checkbox>
            <p className="mt-1 text-faint text-small">Tick this if someone else may have been signed in as you.</p>
          </div>
        )}
      </Form>
    </Panel>
  );
}
