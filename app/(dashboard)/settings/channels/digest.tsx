'use client';

import { type ReactNode, useState } from 'react';
import { send, useApi } from '@/app/_data/api';
import { viewerTimeZone } from '@/app/_data/days';
import { useAction } from '@/app/_data/use-action';
import { ActionButton } from '@/app/_ui/action-button';
import { TimeUntil } from '@/app/_ui/figures';
import { SelectField, TextField } from '@/app/_ui/form';
import { Loaded } from '@/app/_ui/loaded';
import { Panel } from '@/app/_ui/panel';
import type { Digest } from '@/lib/channels/digest';
import type { ChannelTest } from '@/lib/channels/store';
import type { ChannelSummary } from '@/lib/channels/summary';

const MODE_CHOICES: { value: ChannelSummary['digest']; label: string }[] = [
  { value: 'off', label: 'Off' },
  { value: 'with_alerts', label: 'As well as alerts' },
  { value: 'only', label: 'Instead of alerts' },
];

export function DigestFields({ channel }: { channel?: ChannelSummary }): ReactNode {
  const [mode, setMode] = useState<string | null>(channel?.digest ?? 'off');
  return (
    <div className="grid grid-cols-2 gap-4">
      <input type="hidden" name="digest" value={mode ?? 'off'} />
      <SelectField label="Weekly digest" choices={MODE_CHOICES} value={mode} onChange={setMode} />
      {mode !== 'off' && (
        <TextField
          label="Mondays at 9:00 in"
          name="digestTimeZone"
          required
          defaultValue={channel && channel.digest !== 'off' ? channel.digestTimeZone : viewerTimeZone()}
        />
      )}
    </div>
  );
}

export const digestIn = (form: FormData): object =>
  Object.fromEntries([...form].filter(([name]) => name === 'digest' || name === 'digestTimeZone'));

export function NextDigest({ channel: { id, name, nextDigestAt } }: { channel: ChannelSummary }): ReactNode {
  const action = useAction(() => send<ChannelTest>('POST', `/channels/${id}/digest`));
  const { data } = action;
  return (
    nextDigestAt && (
      <p className="mt-1 flex flex-wrap items-center gap-2 text-soft">
        <span>
          Next digest <TimeUntil at={nextDigestAt} />
        </span>
        <ActionButton small aria-label={`Send ${name} last week’s digest`} action={action}>
          Send last week’s
        </ActionButton>
        <span aria-live="polite">{data && (data.ok ? 'Sent' : `Not sent: ${data.result}`)}</span>
      </p>
    )
  );
}

export function DigestPreview(): ReactNode {
  const query = useApi<Digest>('/digest', { timeZone: viewerTimeZone() }, { isCostly: true });
  return (
    <Panel title="Last week’s digest" aside="Any channel that people read can get it on Mondays" padded>
      <Loaded query={query}>
        {({ sections }) => (
          <dl className="wrap-anywhere grid gap-x-6 gap-y-2 sm:grid-cols-[auto_minmax(0,1fr)]">
            {sections.map(({ name, title, lines }) => (
              <div key={name} className="contents">
                <dt className="text-faint">{title}</dt>
                <dd className="whitespace-pre-line">{lines.join('\n• ')}</dd>
              </div>
            ))}
          </dl>
        )}
      </Loaded>
    </Panel>
  );
}
