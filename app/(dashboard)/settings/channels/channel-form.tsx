'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { choicesOf } from '@/app/_ui/controls';
import { useFilterChoices } from '@/app/_ui/filter-select';
import { Checkbox, Form, SelectField, TextField, textIn } from '@/app/_ui/form';
import {
  CHANNEL_TYPES,
  type ChannelType,
  DEFAULT_GROUP_WAIT_SECONDS,
  fieldsOf,
  newSigningSecret,
  TYPE_NAMES,
} from '@/lib/channels/catalogue';
import type { ChannelSummary } from '@/lib/channels/store';
import { SEVERITY_CHOICES, useKindChoices } from '../../alerts/looks';

const TYPE_CHOICES = TYPE_NAMES.map((value) => ({ value, label: CHANNEL_TYPES[value].label }));

function TargetFields({ type, channel }: { type: ChannelType; channel?: ChannelSummary }): ReactNode {
  const [signingSecret] = useState(newSigningSecret);
  return fieldsOf(type).map(([name, { label, example, secret, optional }]) => {
    const isKept = channel !== undefined && secret;
    const isNewSecret = !channel && name === 'secret';
    return (
      <TextField
        key={type + name}
        name={name}
        label={label}
        type={name === 'password' ? 'password' : 'text'}
        autoComplete={name === 'password' ? 'new-password' : 'off'}
        spellCheck={false}
        required={!optional && !isKept}
        defaultValue={isNewSecret ? signingSecret : channel?.fields[name]?.toString()}
        placeholder={isKept ? 'Unchanged' : (example ?? (optional ? 'Optional' : undefined))}
        hint={isNewSecret && 'Copy it for the receiver now. It is not shown again.'}
      />
    );
  });
}

interface SubsetProps {
  legend: string;
  name: string;
  choices: { value: string; label: string }[];
  chosen: string[];
}

function Subset({ legend, name, choices, chosen }: SubsetProps): ReactNode {
  return (
    <fieldset>
      <legend className="mb-1 font-medium">
        {legend} <span className="ml-1 font-normal text-faint text-small">all, unless some are ticked</span>
      </legend>
      <div className="wrap-anywhere grid max-h-36 grid-cols-2 gap-1 overflow-auto sm:grid-cols-3">
        {choices.map(({ value, label }) => (
          <Checkbox key={value} name={name} value={value} defaultChecked={chosen.includes(value)}>
            {label}
          </Checkbox>
        ))}
      </div>
    </fieldset>
  );
}

/** An empty secret is left as it is, and any other empty field is cleared. */
function targetIn(form: FormData, type: ChannelType): object {
  const given = fieldsOf(type).map(([name, { secret }]) => {
    const text = name === 'password' ? form.get(name) : textIn(form, name);
    return [name, text || (secret ? undefined : null)];
  });
  return Object.fromEntries(given);
}

export function ChannelForm({ channel, onDone }: { channel?: ChannelSummary; onDone(): void }): ReactNode {
  const kindChoices = useKindChoices();
  const [type, setType] = useState<ChannelType>(channel?.type ?? 'slack');
  const [minSeverity, setMinSeverity] = useState<string | null>(channel?.minSeverity ?? 'info');
  const projects = [...new Set([...(useFilterChoices()?.projects ?? []), ...(channel?.projects ?? [])])];
  const action = useAction(
    (body: object) => (channel ? send('PATCH', `/channels/${channel.id}`, body) : send('POST', '/channels', body)),
    onDone,
  );
  const isRouted = type !== 'heartbeat';

  const save = (form: FormData): void => {
    const routing = {
      minSeverity,
      groupWaitSeconds: Number(form.get('wait')),
      kinds: form.getAll('kinds'),
      projects: form.getAll('projects'),
    };
    const name = textIn(form, 'name') || CHANNEL_TYPES[type].label;
    action.mutate({ name, type, enabled: form.has('enabled'), ...targetIn(form, type), ...(isRouted && routing) });
  };

  return (
    <Form
      action={action}
      submit="Save"
      onSubmit={save}
      more={
        <Checkbox name="enabled" defaultChecked={channel?.enabled ?? true}>
          Switched on
        </Checkbox>
      }
    >
      <div className="grid grid-cols-2 gap-4">
        {!channel && (
          <SelectField
            label="Type"
            choices={TYPE_CHOICES}
            value={type}
            onChange={(chosen) => setType(chosen as ChannelType)}
          />
        )}
        <TextField
          label="Name"
          name="name"
          maxLength={100}
          defaultValue={channel?.name}
          placeholder={CHANNEL_TYPES[type].label}
        />
      </div>
      <TargetFields type={type} channel={channel} />
      {isRouted ? (
        <>
          <div className="grid grid-cols-2 gap-4 border-t pt-4">
            <SelectField
              label="Lowest severity"
              choices={SEVERITY_CHOICES}
              value={minSeverity}
              onChange={setMinSeverity}
            />
            <TextField
              label="Wait for more (s)"
              name="wait"
              type="number"
              min={0}
              max={3600}
              required
              defaultValue={channel?.groupWaitSeconds ?? DEFAULT_GROUP_WAIT_SECONDS}
            />
          </div>
          <Subset legend="Kinds" name="kinds" choices={kindChoices} chosen={channel?.kinds ?? []} />
          {projects.length > 0 && (
            <Subset legend="Projects" name="projects" choices={choicesOf(projects)} chosen={channel?.projects ?? []} />
          )}
        </>
      ) : (
        <p className="text-soft">
          It carries no alerts. Have an outside monitor warn you when the requests stop: then Runvigil itself is down.
        </p>
      )}
    </Form>
  );
}
