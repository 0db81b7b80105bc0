'use client';

import { BellOff, CircleCheck, CircleDashed, CircleX, KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useCatalog } from '@/app/_data/catalog';
import { useAction } from '@/app/_data/use-action';
import { ActionButton } from '@/app/_ui/action-button';
import { Button } from '@/app/_ui/controls';
import { Dialog } from '@/app/_ui/dialog';
import { Ago } from '@/app/_ui/figures';
import { Notice } from '@/app/_ui/notice';
import { RemoveButton } from '@/app/_ui/remove-column';
import { Badge, type BadgeProps } from '@/app/_ui/status';
import { formatDuration } from '@/lib/base/format';
import { SECOND } from '@/lib/base/time';
import type { ChangedChannel, ChannelSummary } from '@/lib/channels/summary';
import type { Catalog } from '@/lib/views/catalog';
import { ChannelForm, type ChannelsPath } from './channel-form';
import { NextDigest } from './digest';

function badgeOf({ enabled, encryption, switchedOffBy, lastFault, lastAttemptAt }: ChannelSummary): BadgeProps {
  if (!enabled)
    return {
      label: switchedOffBy ? 'Switched off by Runvigil' : 'Off',
      tone: switchedOffBy ? 'bad' : 'neutral',
      icon: BellOff,
    };
  if (encryption === 'unreadable') return { label: 'Needs its secrets again', tone: 'bad', icon: KeyRound };
  if (lastFault) return { label: 'Failing', tone: 'bad', icon: CircleX };
  return lastAttemptAt
    ? { label: 'Working', tone: 'good', icon: CircleCheck }
    : { label: 'Not tried', tone: 'neutral', icon: CircleDashed };
}

function routingOf(
  { type, kinds, projects, minSeverity, escalateAfterSeconds, digest }: ChannelSummary,
  { rules, channelTypes }: Catalog,
): string {
  if (channelTypes[type].isHeartbeat) return 'A request every minute';
  if (digest === 'only')
    return `The weekly digest${projects.length > 0 ? ` of ${projects.join(', ')}` : ''}, and no alerts`;
  return [
    kinds.length > 0 ? kinds.map((kind) => rules[kind].label).join(', ') : 'All alerts',
    projects.length > 0 && ` in ${projects.join(', ')}`,
    minSeverity !== 'info' && `, from ${minSeverity} up`,
    escalateAfterSeconds > 0 && `, once unacknowledged for ${formatDuration(escalateAfterSeconds * SECOND)}`,
  ]
    .filter(Boolean)
    .join('');
}

function ChannelRow({
  list,
  channel,
  onEdit,
}: {
  list: ChannelsPath;
  channel: ChannelSummary;
  onEdit(): void;
}): ReactNode {
  const catalog = useCatalog();
  const { id, name, type, destination, lastAttemptAt, lastFault } = channel;
  const test = useAction(() => send('POST', `${list}/${id}/test`));
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-2 px-gutter py-2.5 not-first:border-t">
      <div className="wrap-anywhere min-w-0 flex-1 basis-64">
        <h3>
          <span className="mr-2 font-medium">{name}</span>{' '}
          <span className="text-faint">
            {catalog.channelTypes[type].label}, {destination}
          </span>
        </h3>
        <p className="text-soft">{routingOf(channel, catalog)}</p>
        <NextDigest channel={channel} />
      </div>
      <div role="status" className="wrap-anywhere w-64">
        <Badge {...badgeOf(channel)} />
        {lastAttemptAt && (
          <p className="text-faint text-small">
            {lastFault ?? 'Delivered'}, <Ago at={lastAttemptAt} />
          </p>
        )}
      </div>
      <div className="flex gap-2">
        <ActionButton small aria-label={`Test ${name}`} action={test}>
          Test
        </ActionButton>
        <Button small aria-label={`Edit ${name}`} onClick={onEdit}>
          Edit
        </Button>
        <RemoveButton
          verb="Remove"
          name={name}
          consequence="What it has not yet delivered is dropped."
          path={`${list}/${id}`}
        />
      </div>
    </li>
  );
}

function DroppedSecrets({ channel: { name, type, droppedSecrets } }: { channel: ChangedChannel }): ReactNode {
  const { fields } = useCatalog().channelTypes[type];
  const labels = droppedSecrets.map((field) => fields[field]?.label.toLowerCase()).join(' and ');
  return (
    droppedSecrets.length > 0 && (
      <div role="alert" className="p-gutter">
        <Notice tone="caution">
          {name} is saved, but its {labels} was cleared, because the host or port changed or the server lacked the key.
          Edit the channel to enter it again.
        </Notice>
      </div>
    )
  );
}

export function ChannelList({ list, channels }: { list: ChannelsPath; channels: ChannelSummary[] }): ReactNode {
  const [editing, setEditing] = useState<ChannelSummary>();
  const [saved, setSaved] = useState<ChannelSummary | ChangedChannel>();
  const close = (): void => setEditing(undefined);
  return (
    <>
      {saved && 'droppedSecrets' in saved && <DroppedSecrets channel={saved} />}
      <ul>
        {channels.map((channel) => (
          <ChannelRow key={channel.id} list={list} channel={channel} onEdit={() => setEditing(channel)} />
        ))}
      </ul>
      {editing && (
        <Dialog title={editing.name} onClose={close}>
          <ChannelForm
            list={list}
            channel={editing}
            onDone={(channel) => {
              setSaved(channel);
              close();
            }}
          />
        </Dialog>
      )}
    </>
  );
}
