'use client';

import { CircleCheck, CircleX, Clock, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { Ago } from '@/app/_ui/figures';
import { Panel } from '@/app/_ui/panel';
import { Badge, type BadgeProps } from '@/app/_ui/status';
import { formatCompact } from '@/lib/base/format';
import { sessionPath } from '@/lib/base/paths';
import type { CommandSummary } from '@/lib/control/commands';
import type { Page } from '@/lib/query/paging';
import type { SessionDetail } from '@/lib/views/sessions/detail';

export const COMMAND_LABELS: Record<CommandSummary['type'], string> = {
  stop: 'Stop',
  interrupt: 'Interrupt',
  message: 'Message',
  new_topic: 'New topic',
  allow: 'Allow',
  deny: 'Deny',
  answer: 'Answer',
};

export const COMMAND_BADGES: Record<CommandSummary['state'], BadgeProps> = {
  pending: { label: 'Waiting for the host', tone: 'active', icon: Clock },
  delivered: { label: 'Sent, no answer yet', tone: 'active', icon: Send },
  unanswered: { label: 'Sent, but no answer', tone: 'caution', icon: Send },
  done: { label: 'Done', tone: 'good', icon: CircleCheck },
  refused: { label: 'Refused by the host', tone: 'bad', icon: CircleX },
  input_closed: { label: 'Its input was closed', tone: 'bad', icon: CircleX },
  expired: { label: 'Expired', tone: 'caution', icon: Clock },
};

export function CommandLog({ session: { id, commands: allowed } }: { session: SessionDetail }): ReactNode {
  const commands =
    useApi<Page<CommandSummary>>(
      `${sessionPath(id)}/commands`,
      { limit: 10 },
      { sessionId: id, hasRelativeTimes: allowed.length > 0 },
    ).data?.items ?? [];
  return (
    commands.length > 0 && (
      <Panel title="Commands">
        <ul aria-live="polite">
          {commands.map(({ id, type, state, sentBy, createdAt, savedTokens }) => (
            <li key={id} className="px-gutter py-2 not-first:border-t">
              <p className="flex justify-between gap-2 font-medium">
                {COMMAND_LABELS[type]} <Badge {...COMMAND_BADGES[state]} />
              </p>
              <p className="wrap-anywhere text-faint text-small">
                {sentBy}, <Ago at={createdAt} />
                {savedTokens !== null &&
                  state === 'done' &&
                  `; saves about ${formatCompact(savedTokens)} tokens a step`}
              </p>
            </li>
          ))}
        </ul>
      </Panel>
    )
  );
}
