'use client';

import { type ReactNode, useState } from 'react';
import { createPortal } from 'react-dom';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Button, Select } from '@/app/_ui/controls';
import { Dialog } from '@/app/_ui/dialog';
import { Form } from '@/app/_ui/form';
import { ROLE_CHOICES, ROLE_DESCRIPTIONS } from '@/app/_ui/roles';
import type { UserRole } from '@/lib/access/authorize';
import type { User } from '@/lib/access/users';

function RoleDialog({ user, role, onClose }: { user: User; role: UserRole; onClose(): void }): ReactNode {
  const action = useAction(() => send('PATCH', `/users/${user.id}`, { role }), onClose);
  const { label, may } = ROLE_DESCRIPTIONS[role];
  return (
    <Dialog title={`Change the role of ${user.name}`} onClose={onClose}>
      <Form
        action={action}
        submit="Change the role"
        more={<Button onClick={onClose}>Cancel</Button>}
        onSubmit={() => action.mutate()}
      >
        <p>
          The new role is <strong className="font-semibold">{label}</strong>. {may} It applies at once, also to the
          pages that they have open.
        </p>
      </Form>
    </Dialog>
  );
}

/** The menu goes on showing the saved role until the change has been confirmed. */
export function RoleSelect({ user }: { user: User }): ReactNode {
  const [wanted, setWanted] = useState<UserRole>();
  return (
    <>
      <Select
        label={`Role of ${user.name}`}
        value={user.role}
        choices={ROLE_CHOICES}
        onChange={(chosen) => setWanted(chosen as UserRole)}
      />
      {wanted &&
        createPortal(<RoleDialog user={user} role={wanted} onClose={() => setWanted(undefined)} />, document.body)}
    </>
  );
}
