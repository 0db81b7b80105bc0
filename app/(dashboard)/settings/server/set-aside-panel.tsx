'use client';

import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { send, useApi } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { ActionButton } from '@/app/_ui/action-button';
import { TextLink } from '@/app/_ui/controls';
import { Ago } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Pager } from '@/app/_ui/pager';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { RemoveButton } from '@/app/_ui/remove-column';
import { plural } from '@/lib/base/format';
import { sessionPath } from '@/lib/base/paths';
import type { RetryResult } from '@/lib/pipeline/set-aside/retry';
import type { Page } from '@/lib/query/paging';
import type { SetAsideSession } from '@/lib/views/set-aside';

const CONSEQUENCES: Record<SetAsideSession['steps'][number], (events: number) => string> = {
  ingest: (events) => `${events > 0 ? plural(events, 'event') : 'A report from its agent'} could not be stored.`,
  deadlines: () => 'Its deadlines are not checked.',
  alerts: () => 'Its alerts are not raised.',
  refold: () => 'Its late events are stored, but are not in its status or cost.',
  compact: () => 'Its events are not compacted or dropped, and take more space.',
  rederive: () => 'It is not updated to this release’s rules.',
  reprice: () => 'Its costs are not repriced.',
};

function SetAsideItem({ session }: { session: SetAsideSession }): ReactNode {
  const { id, project, host, steps, events, reason, since, triedAt } = session;
  const path = `/set-aside/${encodeURIComponent(id)}`;
  const retry = useAction(() => send<RetryResult>('POST', `${path}/retry`));
  return (
    <li className="flex flex-wrap items-start gap-2 px-gutter py-2 not-first:border-t">
      <div className="wrap-anywhere min-w-0 flex-1 basis-80">
        <p>
          {project === null ? id : <TextLink href={sessionPath(id)}>{id}</TextLink>}
          <span className="ml-2 text-faint">{[project, host].filter(Boolean).join(' on ')}</span>
        </p>
        <p className="font-medium">{steps.map((step) => CONSEQUENCES[step](events)).join(' ')}</p>
        <p className="text-soft">{reason}</p>
        <p className="text-faint text-small">
          Set aside <Ago at={since} />, and last tried <Ago at={triedAt} />.{' '}
          <span role="status" className="text-bad">
            {retry.data?.succeeded === false && 'It failed again.'}
          </span>
        </p>
      </div>
      <ActionButton small aria-label={`Try again ${id}`} action={retry}>
        Try again
      </ActionButton>
      {(steps.includes('ingest') || steps.includes('refold')) && (
        <RemoveButton
          verb="Discard"
          name={`${steps.includes('refold') ? 'the waiting events' : plural(events, 'event')} of ${id}`}
          consequence="This cannot be undone."
          path={path}
        />
      )}
    </li>
  );
}

export function SetAsidePanel(): ReactNode {
  const [cursor, setCursor] = useQueryState('cursor');
  const query = useApi<Page<SetAsideSession>>('/set-aside', { cursor }, { isCostly: true });
  return (
    <>
      <Panel title="Set aside">
        <Loaded query={query}>
          {({ items }) => (
            <>
              {items.length > 0 && (
                <ul>
                  {items.map((session) => (
                    <SetAsideItem key={session.id} session={session} />
                  ))}
                </ul>
              )}
              <PanelNote>
                {items.length === 0 && 'Nothing is set aside. '}
                Work that fails for one session is kept here and tried again every 10 minutes, so that all other work
                goes on.
              </PanelNote>
            </>
          )}
        </Loaded>
      </Panel>
      <Pager cursor={cursor} nextCursor={query.data?.nextCursor} labels={['First', 'Next']} onChange={setCursor} />
    </>
  );
}
