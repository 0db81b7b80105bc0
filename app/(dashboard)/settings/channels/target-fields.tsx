'use client';

import { type ReactNode, useState } from 'react';
import { Field, TextField, textIn } from '@/app/_ui/form';
import type { ChannelTypeInfo, TargetField } from '@/lib/channels/channel-type';
import { newSigningSecret } from '@/lib/channels/defaults';
import type { ChannelSummary } from '@/lib/channels/summary';

function TargetInput({
  name,
  field,
  channel,
}: {
  name: string;
  field: TargetField;
  channel?: ChannelSummary;
}): ReactNode {
  const { label, example, optional, isPassword, isMultiline, isSigningSecret } = field;
  const [newSecret] = useState(() => (!channel && isSigningSecret ? newSigningSecret() : undefined));
  const isSet = channel?.secrets.includes(name);
  const isLost = isSet && channel?.encryption === 'unreadable';
  const isKept = isSet && !isLost;
  const attributes = {
    name,
    spellCheck: false,
    required: !optional && !isSet,
    defaultValue: newSecret ?? channel?.fields[name],
    placeholder: isKept ? 'Unchanged' : (example ?? (optional ? 'Optional' : undefined)),
  };
  if (isMultiline) {
    return (
      <Field label={label} name={name}>
        {(control) => (
          <textarea
            {...control}
            rows={3}
            {...attributes}
            className="rounded-control border border-line-strong bg-panel px-2.5 py-1.5 font-mono text-small placeholder:text-faint"
          />
        )}
      </Field>
    );
  }
  const staysWithHost = isKept && name !== 'url' && !isSigningSecret;
  return (
    <TextField
      label={label}
      type={isPassword ? 'password' : 'text'}
      autoComplete={isPassword ? 'new-password' : 'off'}
      {...attributes}
      hint={
        (newSecret && 'Copy it for the receiver now. It is not shown again.') ||
        (isLost && 'Enter it again. The server lacks the key to the stored one.') ||
        (staysWithHost && 'Enter it again if you change the host or port.')
      }
    />
  );
}

export function TargetFields({ type, channel }: { type: ChannelTypeInfo; channel?: ChannelSummary }): ReactNode {
  return Object.entries(type.fields).map(([name, field]) => (
    <TargetInput key={type.name + name} name={name} field={field} channel={channel} />
  ));
}

/** An empty secret is left as it is, and any other empty field is cleared. */
export function targetIn(form: FormData, type: ChannelTypeInfo): object {
  const given = Object.entries(type.fields).map(([name, { secret, isPassword }]) => {
    const text = isPassword ? form.get(name) : textIn(form, name);
    return [name, text || (secret ? undefined : null)];
  });
  return Object.fromEntries(given);
}
