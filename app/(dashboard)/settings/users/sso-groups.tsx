'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { useWholeList } from '@/app/_data/use-whole-list';
import { DialogButton } from '@/app/_ui/dialog';
import { Form, TextField, textIn } from '@/app/_ui/form';
import { Loaded } from '@/app/_ui/loaded';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { RemoveButton } from '@/app/_ui/remove-column';
import { type Column, Table } from '@/app/_ui/table';
import type { Grant } from '@/lib/access/authorize';
import type { SsoGroup } from '@/lib/access/sso-groups';
import { ProjectRoles } from '../projects-field';

const pathOf = (name: string): string => `/sso-groups/${encodeURIComponent(name)}`;

interface GroupFormProps {
  group?: SsoGroup;
  /** Adding a group under one of these names would replace its projects. */
  takenNames?: string[];
  onDone(): void;
}

function GroupForm({ group, takenNames = [], onDone }: GroupFormProps): ReactNode {
  const [projects, setProjects] = useState<Grant[]>(group?.projects ?? []);
  const action = useAction(async (name: string) => {
    if (name === '') throw new Error('Enter the group’s name.');
    if (takenNames.includes(name)) throw new Error('That group is already listed. Edit it instead.');
    if (projects.length === 0) throw new Error('Give the group a role in at least one project.');
    await send('PUT', pathOf(name), { projects });
  }, onDone);
  return (
    <Form action={action} submit="Save" onSubmit={(form) => action.mutate(group?.name ?? textIn(form, 'name'))}>
      {!group && (
        <TextField
          label="Group"
          name="name"
          hint="Exactly as your provider sends it. For Entra, that is the group’s object id."
          autoComplete="off"
          required
        />
      )}
      <ProjectRoles value={projects} onChange={setProjects} />
      <p className="text-soft">Its members, except admins, are limited to the projects of their groups.</p>
    </Form>
  );
}

const COLUMNS: Column<SsoGroup>[] = [
  {
    title: 'Group',
    cell: ({ name, projects }) => (
      <div className="wrap-anywhere whitespace-normal">
        <span className="font-medium">{name}</span>
        <p className="text-small text-soft">{projects.map(({ project, role }) => `${project} (${role})`).join(', ')}</p>
      </div>
    ),
  },
  { title: 'Users', numeric: true, className: 'w-16', cell: ({ users }) => users },
  {
    title: 'Actions',
    untitled: true,
    className: 'w-24 sm:w-44',
    cell: (group) => (
      <div className="flex flex-wrap justify-end gap-2">
        <DialogButton small label="Edit…" title={`Projects of ${group.name}`}>
          {(close) => <GroupForm group={group} onDone={close} />}
        </DialogButton>
        <RemoveButton
          verb="Remove"
          name={group.name}
          consequence="Its members lose its projects at once."
          path={pathOf(group.name)}
        />
      </div>
    ),
  },
];

export function SsoGroups(): ReactNode {
  const query = useWholeList<SsoGroup>('/sso-groups');
  const add = (
    <DialogButton small label="Add a group…" title="Give projects to a group">
      {(close) => <GroupForm takenNames={query.data?.map(({ name }) => name)} onDone={close} />}
    </DialogButton>
  );
  return (
    <Panel title="Sign-on groups" count={query.data?.length} aside={add}>
      <Loaded query={query}>
        {(groups) =>
          groups.length > 0 ? (
            <>
              <Table columns={COLUMNS} rows={groups} keyOf={({ name }) => name} />
              <PanelNote>
                Each sign-on gives a member exactly the projects of their groups. A newcomer in none gets no project.
              </PanelNote>
            </>
          ) : (
            <PanelNote>
              Everyone who joins by single sign-on sees all projects. Add a group from your provider to limit that.
            </PanelNote>
          )
        }
      </Loaded>
    </Panel>
  );
}
