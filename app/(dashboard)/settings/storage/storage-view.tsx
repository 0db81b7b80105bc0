'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { Command } from '@/app/_ui/command';
import { Ago } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel, Stat, Stats } from '@/app/_ui/panel';
import { ShareBar } from '@/app/_ui/tokens-by-kind';
import { formatBytes, formatCount, plural } from '@/lib/base/format';
import type { Storage } from '@/lib/views/storage';
import { Growth } from './growth';
import { RetentionForm } from './retention-form';

function Sizes({ storage: { totalBytes, bytes, oldestContentAt } }: { storage: Storage }): ReactNode {
  return (
    <Stats>
      <Stat label="Whole database">{formatBytes(totalBytes)}</Stat>
      <Stat
        label="Content"
        note={
          oldestContentAt && (
            <>
              The oldest came <Ago at={oldestContentAt} />
            </>
          )
        }
      >
        {formatBytes(bytes.content)}
      </Stat>
      <Stat label="Events, without content">{formatBytes(bytes.events)}</Stat>
      <Stat label="Usage and costs">{formatBytes(bytes.costs)}</Stat>
    </Stats>
  );
}

function UpdateProgress({ storage: { sessions, outdatedSessions } }: { storage: Storage }): ReactNode {
  if (outdatedSessions === 0)
    return <p className="text-faint text-small">No session is waiting to be updated after an upgrade.</p>;
  return (
    <Panel title="Updating old sessions" padded>
      <div className="flex flex-col gap-2">
        <p className="tabular-nums">
          {formatCount(outdatedSessions)} of {plural(sessions, 'session')} left
        </p>
        <ShareBar share={1 - outdatedSessions / sessions} />
        <p className="text-soft">
          Runvigil is deriving their status and cost again by this release’s rules, so some figures may change. This
          opens no alert, and continues after a restart.
        </p>
      </div>
    </Panel>
  );
}

function CompactionProgress({ storage: { uncompactedSessions } }: { storage: Storage }): ReactNode {
  if (uncompactedSessions === 0) return null;
  return (
    <p className="text-faint text-small">
      Runvigil is compacting {plural(uncompactedSessions, 'session')} in the background. This continues after a restart.
    </p>
  );
}

/** The demo passes no `runvigil` command, because it would back up the real server. */
export function StorageView({ runvigil }: { runvigil: string | undefined }): ReactNode {
  const query = useApi<Storage>('/storage', {}, { isCostly: true });
  return (
    <>
      <PageHeader title="Storage" />
      <Loaded query={query}>
        {(storage) => (
          <>
            <Sizes storage={storage} />
            <UpdateProgress storage={storage} />
            <CompactionProgress storage={storage} />
            <Growth storage={storage} />
            <Panel title="Retention" padded>
              <RetentionForm storage={storage} />
            </Panel>
          </>
        )}
      </Loaded>
      {runvigil && (
        <Panel title="Backup" padded>
          <p className="mb-2 text-soft">
            Run this on the server’s machine. The file holds content, so keep it as safe as the database.
          </p>
          <Command>{`${runvigil} backup runvigil.backup`}</Command>
        </Panel>
      )}
    </>
  );
}
