'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { useCatalog } from '@/app/_data/catalog';
import { TextLink } from '@/app/_ui/controls';
import { Notice } from '@/app/_ui/notice';
import { Sentence } from '@/app/_ui/sentence';
import type { Alert } from '@/lib/alerts/present';
import { plural } from '@/lib/base/format';
import { alertPath, sessionPath } from '@/lib/base/paths';
import type { Page } from '@/lib/query/paging';
import type { Finding } from '@/lib/views/health/findings';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { EventLink } from './event-link';

function Findings({ findings, tone }: { findings: Finding[]; tone: 'caution' | 'neutral' }): ReactNode {
  return (
    findings.length > 0 && (
      <Notice tone={tone}>
        <ul>
          {findings.map(({ code, subject, message }) => (
            <li key={code + subject}>
              <Sentence>{message}</Sentence>
            </li>
          ))}
        </ul>
      </Notice>
    )
  );
}

export function Warnings({
  session: { id, doubts, droppedEvents, copiedFrom, continuedIn },
}: {
  session: SessionDetail;
}): ReactNode {
  const { rules } = useCatalog();
  const findings = useApi<Page<Finding>>('/findings', { session: id }, { sessionId: id }).data?.items ?? [];
  const alerts = useApi<Page<Alert>>('/alerts', { session: id, state: 'firing,acknowledged' }).data?.items ?? [];
  return (
    <div className="flex flex-col gap-2 empty:hidden">
      {alerts.length > 0 && (
        <Notice tone="caution">
          <p className="flex flex-wrap gap-x-3">
            {alerts.length === 1 ? 'Open alert:' : 'Open alerts:'}
            {alerts.map(({ id, kind, state }) => (
              <TextLink key={id} href={alertPath(id)}>
                {rules[kind].label}
                {state === 'acknowledged' && ' (acknowledged)'}
              </TextLink>
            ))}
          </p>
        </Notice>
      )}
      {doubts.map(({ code, message, eventKey }) => (
        <Notice key={code + eventKey} tone="caution">
          <p>
            <Sentence>{message}</Sentence>. Check that the work was done.{' '}
            <EventLink sessionId={id} eventKey={eventKey} />
          </p>
        </Notice>
      ))}
      <Findings tone="caution" findings={findings.filter(({ severity }) => severity === 'error')} />
      <Findings tone="neutral" findings={findings.filter(({ severity }) => severity === 'info')} />
      {continuedIn && (
        <Notice>
          <p>
            The run went on, with a fresh context, in <TextLink href={sessionPath(continuedIn)}>a new session</TextLink>
            .
          </p>
        </Notice>
      )}
      {copiedFrom && (
        <Notice>
          <p>
            This begins with history copied from <TextLink href={sessionPath(copiedFrom)}>another session</TextLink>.
            Its cost and tool calls count there.
          </p>
        </Notice>
      )}
      {droppedEvents > 0 && (
        <Notice tone="caution">The host’s spool was full, and {plural(droppedEvents, 'event')} never arrived.</Notice>
      )}
    </div>
  );
}
