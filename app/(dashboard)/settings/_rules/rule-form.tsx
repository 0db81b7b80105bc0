'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useCatalog } from '@/app/_data/catalog';
import { useAction } from '@/app/_data/use-action';
import { Form, numberIn, SelectField, TextField } from '@/app/_ui/form';
import type { RuleSummary } from '@/lib/alerts/config-store';
import { withParams } from '@/lib/base/paths';
import { SEVERITY_CHOICES } from '../../alerts/labels';

/** A rule's settings by name. The names of its thresholds depend on its kind. */
type Fields = Record<string, boolean | string | number | null | undefined>;

const SWITCH = [
  { value: 'true', label: 'On' },
  { value: 'false', label: 'Off' },
];

export function inheritedAndOwn(rule: RuleSummary, project: string | null): { inherited: Fields; own: Fields } {
  if (project === null) return { inherited: rule.defaults, own: rule.team };
  return {
    inherited: { ...rule.defaults, ...rule.team },
    own: rule.projects.find((one) => one.project === project)?.fields ?? {},
  };
}

export function RuleForm({
  rule,
  project,
  onDone,
}: {
  rule: RuleSummary;
  project: string | null;
  onDone(): void;
}): ReactNode {
  const { rules } = useCatalog();
  const { inherited, own } = inheritedAndOwn(rule, project);
  const [enabled, setEnabled] = useState(own.enabled?.toString() ?? null);
  const [severity, setSeverity] = useState(own.severity?.toString() ?? null);
  const action = useAction(
    (fields: Fields) => send('PATCH', withParams(`/rules/${rule.kind}`, { project }), fields),
    onDone,
  );
  const source = project === null ? 'Default' : 'As the team';

  const save = (form: FormData): void => {
    const thresholds = Object.entries(rules[rule.kind].thresholds).map(([name]) => [name, numberIn(form, name)]);
    action.mutate({
      enabled: enabled === null ? null : enabled === 'true',
      severity,
      ...Object.fromEntries(thresholds),
    });
  };

  return (
    <Form action={action} submit="Save" onSubmit={save}>
      <p className="text-soft">
        {rules[rule.kind].firesWhen} An empty field keeps the {project === null ? 'default' : 'team’s value'}.
      </p>
      <div className="grid items-end gap-4 sm:grid-cols-2">
        <SelectField
          label="Rule"
          any={`${source}: ${inherited.enabled ? 'on' : 'off'}`}
          choices={SWITCH}
          value={enabled}
          onChange={setEnabled}
        />
        <SelectField
          label="Severity"
          any={`${source}: ${inherited.severity}`}
          choices={SEVERITY_CHOICES}
          value={severity}
          onChange={setSeverity}
        />
        {Object.entries(rules[rule.kind].thresholds).map(([name, { label, unit, min, max }]) => (
          <TextField
            key={name}
            name={name}
            label={`${label} (${unit})`}
            type="number"
            step="any"
            min={min}
            max={max}
            defaultValue={own[name]?.toString()}
            placeholder={String(inherited[name])}
          />
        ))}
      </div>
    </Form>
  );
}
