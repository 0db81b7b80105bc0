'use client';

import type { ReactNode } from 'react';
import { useMay } from '@/app/_data/rights';
import { useWholeList } from '@/app/_data/use-whole-list';
import { DialogButton } from '@/app/_ui/dialog';
import { Loaded } from '@/app/_ui/loaded';
import { Panel, PanelNote } from '@/app/_ui/panel';
import type { ChannelSummary } from '@/lib/channels/summary';
import { ChannelForm, OWN_CHANNELS } from '../settings/channels/channel-form';
import { ChannelList } from '../settings/channels/channel-list';

export function OwnChannelsPanel(): ReactNode {
  const query = useWholeList<ChannelSummary>(OWN_CHANNELS);
  // Someone who has become a viewer can still remove what they added before.
  const mayAdd = useMay('own');
  if (!mayAdd && !query.data?.length) return null;
  const add = mayAdd && (
    <DialogButton small label="Add a channel…" title="Add a channel of your own">
      {(close) => <ChannelForm list={OWN_CHANNELS} onDone={close} />}
    </DialogButton>
  );
  return (
    <Panel title="Your channels" aside={add}>
      {query.data?.length !== 0 && (
        <Loaded query={query}>{(channels) => <ChannelList list={OWN_CHANNELS} channels={channels} />}</Loaded>
      )}
      <PanelNote>
        They get only the alerts about your own sessions, such as one that has been waiting for you.
      </PanelNote>
    </Panel>
  );
}
