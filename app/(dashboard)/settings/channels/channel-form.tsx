'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useCatalog } from '@/app/_data/catalog';
import { useAction } from '@/app/_data/use-action';
import { choicesOf } from '@/app/_ui/controls';
import { useFilterChoices } from '@/app/_ui/filter-select';
import { Checkbox, Form, SelectField, TextField, textIn } from '@/app/_ui/form';
import { isSameData } from '@/lib/base/json';
import { DEFAULT_GROUP_WAIT_SECONDS, DEFAULT_REMIND_AFTER_SECONDS, MAX_DELAY_SECONDS } from '@/lib/channels/defaults';
import type { ChangedChannel, ChannelSummary } from '@/lib/channels/summary';
import type { ChannelTypeName } from '@/lib/channels/types';
import { SEVERITY_CHOICES, useKindChoices } from '../../alerts/labels';
import { DigestFields, digestIn } from './digest';
import { TargetFields, targetIn } from './target-fields';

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

const MINUTES = { type: 'number', min: 0, max: MAX_DELAY_SECONDS / 60, step: 'any', required: true };

const secondsIn = (form: FormData, minutes: string): number => Math.round(Number(form.get(minutes)) * 60);

/** Only what the person changed is sent, so that saving does not undo what someone else changed meanwhile. */
function changesTo(channel: ChannelSummary, body: object): object {
  const shown: Record<string, unknown> = { ...channel, ...channel.fields };
  const sorted = (value: unknown): unknown => (Array.isArray(value) ? value.toSorted() : (value ?? null));
  return Object.fromEntries(
    Object.entries(body).filter(([name, value]) => !isSameData(sorted(shown[name]), sorted(value))),
  );
}

function TimingFields({ channel }: { channel?: ChannelSummary }): ReactNode {
  return (
    <>
      <TextField
        label="Wait for more (s)"
        name="groupWaitSeconds"
        type="number"
        min={0}
        max={3600}
        required
        defaultValue={channel?.groupWaitSeconds ?? DEFAULT_GROUP_WAIT_SECONDS}
      />
      <TextField
        label="Remind every (min)"
        name="remind"
        hint="While a critical alert is not acknowledged. 0 for never."
        {...MINUTES}
        defaultValue={(channel?.remindAfterSeconds ?? DEFAULT_REMIND_AFTER_SECONDS) / 60}
      />
      <TextField
        label="Escalate after (min)"
        name="escalate"
        hint="Send only what has gone unacknowledged for this long."
        {...MINUTES}
        defaultValue={(channel?.escalateAfterSeconds ?? 0) / 60}
      />
    </>
  );
}

export const TEAM_CHANNELS = '/channels';
export const OWN_CHANNELS = '/account/channels';
export type ChannelsPath = typeof TEAM_CHANNELS | typeof OWN_CHANNELS;

interface ChannelFormProps {
  list: ChannelsPath;
  channel?: ChannelSummary;
  onDone(saved: ChannelSummary | ChangedChannel): void;
}

export function ChannelForm({ list, channel, onDone }: ChannelFormProps): ReactNode {
  const kindChoices = useKindChoices();
  const { channelTypes } = useCatalog();
  const [typeName, setTypeName] = useState<ChannelTypeName>(channel?.type ?? 'slack');
  const type = channelTypes[typeName];
  const [minSeverity, setMinSeverity] = useState<string | null>(channel?.minSeverity ?? 'info');
  const projects = [...new Set([...(useFilterChoices()?.projects ?? []), ...(channel?.projects ?? [])])];
  const action = useAction(
    (body: object) =>
      channel
        ? send<ChangedChannel>('PATCH', `${list}/${channel.id}`, changesTo(channel, body))
        : send<ChannelSummary>('POST', list, body),
    onDone,
  );
  const isTeams = list === TEAM_CHANNELS;
  const types = Object.values(channelTypes).filter(({ isHeartbeat }) => isTeams || !isHeartbeat);
  const isRouted = !type.isHeartbeat;

  const save = (form: FormData): void => {
    const routing = {
      minSeverity,
      groupWaitSeconds: Number(form.get('groupWaitSeconds')),
      remindAfterSeconds: secondsIn(form, 'remind'),
      escalateAfterSeconds: secondsIn(form, 'escalate'),
      kinds: form.getAll('kinds'),
      projects: form.getAll('projects'),
    };
    const name = textIn(form, 'name') || type.label;
    action.mutate({
      name,
      type: typeName,
      enabled: form.has('enabled'),
      ...targetIn(form, type),
      ...digestIn(form),
      ...(isRouted && routing),
    });
  };

  return (
    <Form
      action={action}
      submit="Save"
      onSubmit={save}
      more={
        <Checkbox name="enabled" defaultChecked={!channel || channel.enabled || channel.switchedOffBy !== null}>
          Switched on
        </Checkbox>
      }
    >
      <div className="grid grid-cols-2 gap-4">
        {!channel && (
          <SelectField
            label="Type"
            choices={types.map(({ name, label }) => ({ value: name, label }))}
            value={typeName}
            onChange={(chosen) => setTypeName(chosen as ChannelTypeName)}
          />
        )}
        <TextField label="Name" name="name" maxLength={100} defaultValue={channel?.name} placeholder={type.label} />
      </div>
      <TargetFields type={type} channel={channel} />
      {isTeams && type.takesDigest && <DigestFields channel={channel} />}
      {isRouted ? (
        <>
          <div className="grid grid-cols-2 gap-4 border-t pt-4">
            <SelectField
              label="Lowest severity"
              choices={SEVERITY_CHOICES}
              value={minSeverity}
              onChange={setMinSeverity}
            />
            <TimingFields channel={channel} />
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
