'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useCatalog } from '@/app/_data/catalog';
import { useAction } from '@/app/_data/use-action';
import { choicesOf } from '@/app/_ui/controls';
import { useFilterChoices } from '@/app/_ui/filter-select';
import { Checkbox, Form, SelectField, TextField, textIn } from '@/app/_ui/form';
import type { ChannelTypeInfo } from '@/lib/channels/channel-type';
import { DEFAULT_GROUP_WAIT_SECONDS, newSigningSecret } from '@/lib/channels/defaults';
import type { ChannelSummary } from '@/lib/channels/store';
import type { ChannelTypeName } from '@/lib/channels/types';
import { SEVERITY_CHOICES, useKindChoices } from '../../alerts/labels';

function TargetFields({ type, channel }: { type: ChannelTypeInfo; channel?: ChannelSummary }): ReactNode {
  const [signingSecret] = useState(newSigningSecret);
  return Object.entries(type.fields).map(
    ([name, { label, example, secret, optional, isPassword, isSigningSecret }]) => {
      const isKept = channel !== undefined && secret;
      const isNewSecret = !channel && isSigningSecret;
      return (
        <TextField
          key={type.name + name}
          name={name}
          label={label}
          type={isPassword ? 'password' : 'text'}
          autoComplete={isPassword ? 'new-password' : 'off'}
          spellCheck={false}
          required={!optional && !isKept}
          defaultValue={isNewSecret ? signingSecret : channel?.fields[name]}
          placeholder={isKept ? 'Unchanged' : (example ?? (optional ? 'Optional' : undefined))}
          hint={isNewSecret && 'Copy it for the receiver now. It is not shown again.'}
        />
      );
    },
  );
}

interface CheckboxGroupProps {
  legend: string;
  name: string;
  choices: { value: string; label: string }[];
  chosen: string[];
}

function CheckboxGroup({ legend, name, choices, chosen }: CheckboxGroupProps): ReactNode {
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
function targetIn(form: FormData, type: ChannelTypeInfo): object {
  const given = Object.entries(type.fields).map(([name, { secret, isPassword }]) => {
    const text = isPassword ? form.get(name) : textIn(form, name);
    return [name, text || (secret ? undefined : null)];
  });
  return Object.fromEntries(given);
}

export function ChannelForm({ channel, onDone }: { channel?: ChannelSummary; onDone(): void }): ReactNode {
  const kindChoices = useKindChoices();
  const { channelTypes } = useCatalog();
  const [typeName, setTypeName] = useState<ChannelTypeName>(channel?.type ?? 'slack');
  const type = channelTypes[typeName];
  const [minSeverity, setMinSeverity] = useState<string | null>(channel?.minSeverity ?? 'info');
  const projects = [...new Set([...(useFilterChoices()?.projects ?? []), ...(channel?.projects ?? [])])];
  const action = useAction(
    (body: object) => (channel ? send('PATCH', `/channels/${channel.id}`, body) : send('POST', '/channels', body)),
    onDone,
  );
  const isRouted = !type.isHeartbeat;

  const save = (form: FormData): void => {
    const routing = {
      minSeverity,
      groupWaitSeconds: Number(form.get('wait')),
      kinds: form.getAll('kinds'),
      projects: form.getAll('projects'),
    };
    const name = textIn(form, 'name') || type.label;
    action.mutate({
      name,
      type: typeName,
      enabled: form.has('enabled'),
      ...targetIn(form, type),
      ...(isRouted && routing),
    });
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
            choices={Object.values(channelTypes).map(({ name, label }) => ({ value: name, label }))}
            value={typeName}
            onChange={(chosen) => setTypeName(chosen as ChannelTypeName)}
          />
        )}
        <TextField label="Name" name="name" maxLength={100} defaultValue={channel?.name} placeholder={type.label} />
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
          <CheckboxGroup legend="Kinds" name="kinds" choices={kindChoices} chosen={channel?.kinds ?? []} />
          {projects.length > 0 && (
            <CheckboxGroup
              legend="Projects"
              name="projects"
              choices={choicesOf(projects)}
              chosen={channel?.projects ?? []}
            />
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
