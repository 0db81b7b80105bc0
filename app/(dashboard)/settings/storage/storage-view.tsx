'use client';

import type { ReactNode } from 'react';
import { send, useApi } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Command } from '@/app/_ui/command';
import { Ago } from '@/app/_ui/figures';
import { Form, numberIn, TextField } from '@/app/_ui/form';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel, Stat, Stats } from '@/app/_ui/panel';
import { ShareBar } from '@/app/_ui/tokens-by-kind';
import { formatBytes, formatCount, plural } from '@/lib/base/format';
import { DAY } from '@/lib/base/time';
import type { Storage } from '@/lib/views/storage';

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

function RetentionForm({ storage: { contentDays, oldestContentAt } }: { storage: Storage }): ReactNode {
  const action = useAction((days: number | null) => send('PUT', '/storage', { contentDays: days }));
  const save = (days: number | null): void => {
    const dropsNow = days !== null && oldestContentAt !== null && Date.parse(oldestContentAt) < Date.now() - days * DAY;
    if (!dropsNow || confirm(`Drop all content older than ${plural(days, 'day')}? It cannot be brought back.`))
      action.mutate(days);
  };
  return (
    <Form action={action} submit="Save" onSubmit={(form) => save(numberIn(form, 'days'))}>
      <p className="text-soft">
        Prompts, answers, commands and output are dropped this long after they arrive. Sessions, their status and their
        costs stay.
      </p>
      <TextField
        type="number"
        label="Days to keep content"
        name="days"
        min={1}
        max={3650}
        defaultValue={contentDays ?? ''}
        hint="Leave it empty to keep content for good."
        className="max-w-64"
      />
    </Form>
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
            <Panel title="Retention" padded>
              <RetentionForm storage={storage} />
            </Panel>
          </>
        )}
      </Loaded>
      {runvigil && (
        <Panel title="Backup" padded>
          <p className="mb-2 text-soft">
            Run this on the server’s machine. The file holds content and the secrets of channels.
          </p>
          <Command>{`${runvigil} backup runvigil.backup`}</Command>
        </Panel>
      )}
    </>
  );
}
