'use client';

import { type ReactNode, use, useState } from 'react';
import { useMay } from '@/app/_data/rights';
import { ActionButton } from '@/app/_ui/action-button';
import { Button } from '@/app/_ui/controls';
import { DialogButton } from '@/app/_ui/dialog';
import { Form } from '@/app/_ui/form';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { latestRunOf, newIdempotencyKey, useCommand } from './use-command';
import { OpenMessageContext } from './use-message-draft';

function StopForm({ session, onDone }: { session: SessionDetail; onDone(): void }): ReactNode {
  // The form stops the run that it was opened on, even if another run begins while it is open.
  const [request] = useState(() => ({ ...latestRunOf(session), idempotencyKey: newIdempotencyKey() }));
  const action = useCommand('stop', onDone);
  return (
    <Form action={action} submit="Stop the run" onSubmit={() => action.mutate(request)}>
      <p>
        The command on {session.host} and all that it started get SIGINT, then SIGTERM, then SIGKILL. The session can be
        resumed later.
      </p>
    </Form>
  );
}

export function Actions({ session }: { session: SessionDetail }): ReactNode {
  const { commands, status } = session;
  const openMessage = use(OpenMessageContext);
  const interrupt = useCommand('interrupt');
  if (!useMay('respond') || commands.length === 0) return null;
  return (
    <div className="flex flex-wrap gap-2">
      {commands.includes('message') && (
        <>
          <Button
            title="Send a follow-up message"
            aria-haspopup="dialog"
            onClick={() => openMessage(session, 'message')}
          >
            Message…
          </Button>
          <Button title="Start a new topic" aria-haspopup="dialog" onClick={() => openMessage(session, 'new_topic')}>
            New topic…
          </Button>
          <ActionButton
            disabled={status === 'idle'}
            title="End this turn, and keep the run"
            action={{ ...interrupt, mutate: () => interrupt.mutate(latestRunOf(session)) }}
          >
            Interrupt
          </ActionButton>
        </>
      )}
      <DialogButton primary label="Stop…" title="Stop this run">
        {(close) => <StopForm session={session} onDone={close} />}
      </DialogButton>
    </div>
  );
}
