'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { useWholeList } from '@/app/_data/use-whole-list';
import { Form, SelectField, TextField, textIn } from '@/app/_ui/form';
import type { User } from '@/lib/access/users';
import type { HostSummary } from '@/lib/views/hosts/list';

export function HostForm({ host, onDone }: { host: HostSummary; onDone(): void }): ReactNode {
  const users = useWholeList<User>('/users').data ?? [];
  const [personId, setPersonId] = useState(host.assignedTo);
  const action = useAction((change: object) => send('PATCH', `/hosts/${encodeURIComponent(host.id)}`, change), onDone);
  const chosenName = host.isNameChosen ? host.name : '';
  const choices = users.map(({ id, name, email }) => ({ value: id, label: email ? `${name} (${email})` : name }));
  if (host.assignedTo && !users.some(({ id }) => id === host.assignedTo))
    choices.push({ value: host.assignedTo, label: host.person?.name ?? 'A removed user' });

  function save(form: FormData): void {
    const name = textIn(form, 'name');
    const change = {
      ...(name !== chosenName && { name: name || null }),
      ...(personId !== host.assignedTo && { personId }),
    };
    if (Object.keys(change).length > 0) action.mutate(change);
    else onDone();
  }

  return (
    <Form action={action} submit="Save" onSubmit={save}>
      <TextField
        label="Name"
        name="name"
        hint={`Leave it empty to use the name that its agent reports. Its id is ${host.id}.`}
        maxLength={100}
        defaultValue={chosenName}
        placeholder={host.isNameChosen ? undefined : host.name}
      />
      <SelectField
        label="Belongs to"
        any="Nobody, unless it uses a personal token"
        hint="Its interactive sessions become private to that person, and its spend is counted under them. This includes all that is nobody’s so far, and cannot be undone."
        value={personId}
        choices={choices}
        onChange={setPersonId}
      />
    </Form>
  );
}
