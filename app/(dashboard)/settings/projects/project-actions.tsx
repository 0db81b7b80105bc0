'use client';

import { type ReactNode, useId, useState } from 'react';
import { send } from '@/app/_data/api';
import { viewerTimeZone } from '@/app/_data/days';
import { useAction } from '@/app/_data/use-action';
import { DialogButton } from '@/app/_ui/dialog';
import { useFilterChoices } from '@/app/_ui/filter-select';
import { Checkbox, Form, numberIn, TextField, textIn } from '@/app/_ui/form';
import type { Budget } from '@/lib/costs/budgets/budget';

interface ProjectWithBudget {
  name: string;
  budget: Budget | null;
}

const pathOf = (name: string): string => `/projects/${encodeURIComponent(name)}`;

function BudgetForm({ project: { name, budget }, onDone }: { project: ProjectWithBudget; onDone(): void }): ReactNode {
  const action = useAction(
    (form: FormData) =>
      send('PUT', `${pathOf(name)}/budget`, {
        monthlyUsd: numberIn(form, 'monthlyUsd'),
        dailyUsd: numberIn(form, 'dailyUsd'),
        timeZone: textIn(form, 'timeZone'),
        hard: form.has('hard'),
      }),
    onDone,
  );
  const amount = { type: 'number', min: 0, step: 'any', placeholder: 'None' };
  return (
    <Form action={action} submit="Save" onSubmit={action.mutate}>
      <p className="text-soft">
        A budget raises an alert as it nears its end, when it is used up, and when the month’s forecast passes it.
      </p>
      <div className="grid grid-cols-2 gap-4">
        <TextField {...amount} label="Monthly ($)" name="monthlyUsd" defaultValue={budget?.monthlyUsd ?? undefined} />
        <TextField {...amount} label="Daily ($)" name="dailyUsd" defaultValue={budget?.dailyUsd ?? undefined} />
        <TextField label="Time zone" name="timeZone" required defaultValue={budget?.timeZone ?? viewerTimeZone()} />
      </div>
      <Checkbox name="hard" defaultChecked={budget?.hard}>
        <span>
          Make it hard: <code>runvigil run</code> refuses to start while it is used up
        </span>
      </Checkbox>
    </Form>
  );
}

export function BudgetButton({ project, small }: { project: ProjectWithBudget; small?: boolean }): ReactNode {
  return (
    <DialogButton small={small} label="Budget…" title={`Budget of ${project.name}`}>
      {(close) => <BudgetForm project={project} onDone={close} />}
    </DialogButton>
  );
}

function RenameForm({ name, onDone }: { name: string; onDone(): void }): ReactNode {
  const others = useFilterChoices()?.projects.filter((project) => project !== name) ?? [];
  const [wanted, setWanted] = useState(name);
  const listId = useId();
  const isMerge = others.includes(wanted.trim());
  const action = useAction(() => send('PATCH', pathOf(name), { name: wanted }), onDone);
  return (
    <Form action={action} submit={isMerge ? 'Merge' : 'Rename'} onSubmit={() => action.mutate()}>
      <TextField
        label="New name"
        name="name"
        list={listId}
        required
        maxLength={256}
        value={wanted}
        onChange={({ target }) => setWanted(target.value)}
        hint={
          isMerge
            ? `Its sessions, past and future, will count under ${wanted}, whose budget, rules and policy then apply. Whoever has rights in either project gets them in both. Settings can split them off again.`
            : 'The old name goes on working, for hosts, links and reports. Give another project’s name to merge the two.'
        }
      />
      <datalist id={listId}>
        {others.map((project) => (
          <option key={project} value={project} />
        ))}
      </datalist>
    </Form>
  );
}

export function RenameButton({ name, small }: { name: string; small?: boolean }): ReactNode {
  return (
    <DialogButton small={small} label="Rename…" title={`Rename or merge ${name}`}>
      {(close) => <RenameForm name={name} onDone={close} />}
    </DialogButton>
  );
}
