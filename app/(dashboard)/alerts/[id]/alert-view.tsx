'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { useCatalog } from '@/app/_data/catalog';
import { IfMay } from '@/app/_data/rights';
import { ButtonLink, TextLink } from '@/app/_ui/controls';
import { Ago, TimeUntil } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Notice } from '@/app/_ui/notice';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { Sentence } from '@/app/_ui/sentence';
import type { Ending } from '@/lib/alerts/lifecycle/alert';
import { alertPath, localPath, withParams } from '@/lib/base/paths';
import type { AlertDetail } from '@/lib/views/alerts/detail';
import { AcknowledgeButton } from '../acknowledge-button';
import { AlertBadge } from '../labels';
import { SilenceButton } from '../silence-button';
import { DeliveryTable, MemberTable } from './tables';

const ENDINGS: Record<Ending, string> = {
  recovered: 'recovered',
  expired: 'ran out',
  superseded: 'ended without recovering',
  switched_off: 'its rule was switched off',
};

const onlyOne = (names: string[]): string | null => (names.length === 1 ? (names[0] ?? null) : null);

function Heading({ alert }: { alert: AlertDetail }): ReactNode {
  const { rules } = useCatalog();
  const { kind, what, where, since, acknowledgedAt, clearsAt, resolvedAt, ending, eventUrl, projects, hosts } = alert;
  return (
    <div className="flex flex-wrap items-end justify-between gap-3">
      <div className="flex min-w-0 flex-col gap-1">
        <nav aria-label="Breadcrumb" className="text-faint text-small">
          <TextLink href="/alerts">Alerts</TextLink> /{' '}
          <TextLink href={withParams('/alerts', { kind })}>{rules[kind].label}</TextLink>
        </nav>
        <h1 className="wrap-anywhere font-semibold text-title [&_code]:font-medium [&_code]:text-[0.85em]">
          <Sentence>{what}</Sentence>
        </h1>
        <p data-testid="alert-state" className="wrap-anywhere flex flex-wrap gap-x-3 text-soft">
          <AlertBadge alert={alert} />
          <span>
            {where}. Began <Ago at={since} />
            {acknowledgedAt && (
              <>
                ; acknowledged <Ago at={acknowledgedAt} />
              </>
            )}
            {clearsAt && (
              <>
                ; the problem has gone, and unless it returns the alert resolves <TimeUntil at={clearsAt} />
              </>
            )}
            {resolvedAt && ending && (
              <>
                ; {ENDINGS[ending]} <Ago at={resolvedAt} />
              </>
            )}
            .
          </span>
        </p>
      </div>
      <div className="flex flex-wrap gap-2">
        {eventUrl && <ButtonLink href={localPath(eventUrl)}>Open the event</ButtonLink>}
        <SilenceButton
          suggested={{
            kind,
            project: onlyOne(projects),
            job: alert.sessionCount > 1 ? null : onlyOne(alert.jobs),
            host: projects.length === 1 ? null : onlyOne(hosts),
          }}
        />
        <AcknowledgeButton alert={alert} />
      </div>
    </div>
  );
}

export function AlertView({ id }: { id: string }): ReactNode {
  const query = useApi<AlertDetail>(alertPath(id), {}, { hasRelativeTimes: true });
  return (
    <Loaded query={query} list={{ href: '/alerts', label: 'Go to the alerts' }}>
      {(alert) => (
        <>
          <Heading alert={alert} />
          <Notice>
            <p>
              <span className="font-medium">What to try.</span> <Sentence>{alert.advice}</Sentence>
            </p>
          </Notice>
          <Panel title="Affected" count={Math.max(alert.members.length, alert.sessionCount)}>
            <MemberTable members={alert.members} />
          </Panel>
          <Panel title="Deliveries">
            {alert.deliveries.length > 0 ? (
              <DeliveryTable deliveries={alert.deliveries} />
            ) : (
              <PanelNote>
                No channel has been told of this alert.{' '}
                <IfMay right="manage">
                  <TextLink href="/settings/channels">Channels</TextLink>
                </IfMay>
              </PanelNote>
            )}
          </Panel>
        </>
      )}
    </Loaded>
  );
}
