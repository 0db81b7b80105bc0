'use client';

import type { ReactNode } from 'react';
import { useWholeList } from '@/app/_data/use-whole-list';
import { DialogButton } from '@/app/_ui/dialog';
import { Empty } from '@/app/_ui/empty';
import { Loaded } from '@/app/_ui/loaded';
import { Notice } from '@/app/_ui/notice';
import { PageHeader, Panel } from '@/app/_ui/panel';
import type { ChannelSummary } from '@/lib/channels/summary';
import { isLoopback } from '@/lib/wire/address';
import { ChannelForm, TEAM_CHANNELS } from './channel-form';
import { ChannelList } from './channel-list';
import { DigestPreview } from './digest';
import { EncryptionNotice } from './encryption-notice';

export function ChannelsView({ publicUrl }: { publicUrl: string }): ReactNode {
  const query = useWholeList<ChannelSummary>(TEAM_CHANNELS);
  return (
    <>
      <PageHeader title="Channels">
        <DialogButton primary label="Add a channel" title="Add a channel">
          {(close) => <ChannelForm list={TEAM_CHANNELS} onDone={close} />}
        </DialogButton>
      </PageHeader>
      {isLoopback(new URL(publicUrl).hostname) && (
        <Notice>
          <p>
            Links in alerts lead to {publicUrl}, which opens only on the server’s machine. Set{' '}
            <code>RUNVIGIL_PUBLIC_URL</code> to change that.
          </p>
        </Notice>
      )}
      <EncryptionNotice channels={query.data ?? []} />
      <Panel title="Where alerts go" count={query.data?.length}>
        <Loaded query={query}>
          {(channels) =>
            channels.length > 0 ? (
              <ChannelList list={TEAM_CHANNELS} channels={channels} />
            ) : (
              <Empty title="Alerts are shown only in this dashboard">
                <p>
                  Add Slack, Discord, Teams, PagerDuty, ntfy, email or a webhook, and a heartbeat to watch Runvigil
                  itself.
                </p>
              </Empty>
            )
          }
        </Loaded>
      </Panel>
      <DigestPreview />
    </>
  );
}
