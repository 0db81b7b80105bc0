import type { ReactNode } from 'react';
import { Notice } from '@/app/_ui/notice';
import { plural } from '@/lib/base/format';
import type { ChannelSummary } from '@/lib/channels/summary';

export function EncryptionNotice({ channels }: { channels: ChannelSummary[] }): ReactNode {
  const count = channels.filter(({ encryption }) => encryption === 'plain').length;
  return (
    count > 0 && (
      <Notice tone="caution">
        <p>
          The database and its backups hold the secrets of {plural(count, 'channel')} in plain text. To encrypt them,
          set <code>RUNVIGIL_SECRET_KEY</code> on every server and restart.
        </p>
      </Notice>
    )
  );
}
