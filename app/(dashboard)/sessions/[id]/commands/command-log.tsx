'use client';

import { CircleCheck, CircleX, Clock, Send } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { useApi } from '@/app/_data/api';
import { useMay } from '@/app/_data/rights';
import { Button } from '@/app/_ui/controls';
import { Ago } from '@/app/_ui/figures';
import { Panel } from '@/app/_ui/panel';
import { Badge, type BadgeProps } from '@/app/_ui/status';
import { formatCompact } from '@/lib/base/format';
import { sessionPath } from '@/lib/base/paths';
import type { CommandSummary } from '@/lib/control/commands';
import type { Page } from '@/lib/query/paging';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { Block } from '../transcript/parts';
import { OpenMessageContext } from './use-message-draft';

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

function Undelivered({
  session,
  command: { type, text },
}: {
  session: SessionDetail;
  command: CommandSummary;
}): ReactNode {
  const openMessage = use(OpenMessageContext);
  const canSend = useMay('respond') && (session.commands.includes('message') || session.continuedIn !== null);
  if (text === null || (type !== 'message' && type !== 'new_topic')) return null;
  return (
    <div className="mt-1.5 grid gap-2 [--box-height:8rem]">
      <Block label="Message">{text}</Block>
      {canSend && (
        <Button
          small
          className="justify-self-start"
          aria-haspopup="dialog"
          onClick={() => openMessage(session, type, text)}
        >
          Send again…
        </Button>
      )}
    </div>
  );
}

export function CommandLog({ session }: { session: SessionDetail }): ReactNode {
  // A command expires without any event, even after its run has ended.
  const commands =
    useApi<Page<CommandSummary>>(
      `${sessionPath(session.id)}/commands`,
      { limit: 10 },
      { sessionId: session.id, hasRelativeTimes: true },
    ).data?.items ?? [];
  return (
    commands.length > 0 && (
      <Panel title="Commands">
        <ul aria-live="polite">
          {commands.map((command) => (
            <li key={command.id} className="px-gutter py-2 not-first:border-t">
              <p className="flex justify-between gap-2 font-medium">
                {COMMAND_LABELS[command.type]} <Badge {...COMMAND_BADGES[command.state]} />
              </p>
              <p className="wrap-anywhere text-faint text-small">
                {command.sentBy}, <Ago at={command.createdAt} />
                {command.savedTokens !== null &&
                  command.state === 'done' &&
                  `; saves about ${formatCompact(command.savedTokens)} tokens a step`}
              </p>
              <Undelivered session={session} command={command} />
            </li>
          ))}
        </ul>
      </Panel>
    )
  );
}
