'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { DialogButton } from '@/app/_ui/dialog';
import { Form } from '@/app/_ui/form';
import { ROLE_DESCRIPTIONS } from '@/app/_ui/roles';
import type { User } from '@/lib/access/users';
import { ProjectsField } from '../projects-field';

function UserProjectsForm({ user, onDone }: { user: User; onDone(): void }): ReactNode {
  const [projects, setProjects] = useState(user.projects);
  const action = useAction(() => send('PATCH', `/users/${user.id}`, { projects }), onDone);
  return (
    <Form action={action} submit="Save" onSubmit={() => action.mutate()}>
      <ProjectsField value={projects} onChange={setProjects} />
      {!projects && <p className="text-soft">Their role in each is {ROLE_DESCRIPTIONS[user.role].label}.</p>}
    </Form>
  );
}

/** An admin always has all projects. */
export function UserProjectsButton({ user }: { user: User }): ReactNode {
  return (
    user.role !== 'admin' && (
      <DialogButton small label="Projects…" title={`Projects of ${user.name}`}>
        {(close) => <UserProjectsForm user={user} onDone={close} />}
      </DialogButton>
    )
  );
}
