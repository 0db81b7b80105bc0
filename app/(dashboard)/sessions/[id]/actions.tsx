'use client';

import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useMay } from '@/app/_data/rights';
import { useAction } from '@/app/_data/use-action';
import { Button } from '@/app/_ui/controls';
import { DialogButton } from '@/app/_ui/dialog';
import { Field, Form, textIn } from '@/app/_ui/form';
import { formatCompact } from '@/lib/base/format';
import { sessionPath } from '@/lib/base/paths';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { type CommandType, MAX_MESSAGE_LENGTH } from '@/lib/wire/control';

type Props = { session: SessionDetail; onDone(): void };

function useCommand(
  { id, runs }: SessionDetail,
  type: CommandType,
  onDone?: () => void,
): UseMutationResult<unknown, Error, string | undefined> {
  const run = runs.at(-1)?.number;
  return useAction(
    (text: string | undefined) => send('POST', `${sessionPath(id)}/commands`, { type, text, run }),
    onDone,
  );
}

/** A form sends its command to the run that it was opened on, even if another run begins while it is open. */
function useFormCommand({ session, onDone }: Props, type: CommandType): ReturnType<typeof useCommand> {
  const [whenOpened] = useState(session);
  return useCommand(whenOpened, type, onDone);
}

function TextArea({ label, required }: { label: string; required?: boolean }): ReactNode {
  return (
    <Field label={label}>
      {(attributes) => (
        <textarea
          {...attributes}
          name="text"
          rows={5}
          required={required}
          maxLength={MAX_MESSAGE_LENGTH}
          className="rounded-control border border-line-strong bg-panel px-2.5 py-1.5"
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
            key === 'Enter' && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
          }
        />
      )}
    </Field>
  );
}

function MessageForm({ session, onDone }: Props): ReactNode {
  const action = useFormCommand({ session, onDone }, 'message');
  return (
    <Form action={action} submit="Send" onSubmit={(form) => action.mutate(textIn(form, 'text'))}>
      <TextArea label="Message" required />
    </Form>
  );
}

function NewTopicForm({ session, onDone }: Props): ReactNode {
  const action = useFormCommand({ session, onDone }, 'new_topic');
  return (
    <Form action={action} submit="Start a new topic" onSubmit={(form) => action.mutate(textIn(form, 'text'))}>
      <p>
        The run forgets this conversation once its turn is over, and goes on in a new session. That saves about{' '}
        <strong className="font-semibold">{formatCompact(session.savedAfreshTokens)} tokens</strong> in every step.
      </p>
      <TextArea label="First message, if any" />
    </Form>
  );
}

function StopForm({ session, onDone }: Props): ReactNode {
  const action = useFormCommand({ session, onDone }, 'stop');
  return (
    <Form action={action} submit="Stop the run" onSubmit={() => action.mutate(undefined)}>
      <p>
        The command on {session.host} and all that it started get SIGINT, then SIGTERM, then SIGKILL. The session can be
        resumed later.
      </p>
    </Form>
  );
}

export function Actions({ session }: { session: SessionDetail }): ReactNode {
  const { commands, status } = session;
  const interrupt = useCommand(session, 'interrupt');
  if (!useMay('respond') || commands.length === 0) return null;
  return (
    <div className="flex flex-wrap gap-2">
      {commands.includes('message') && (
        <>
          <DialogButton label="Message…" title="Send a follow-up message">
            {(close) => <MessageForm session={session} onDone={close} />}
          </DialogButton>
          <DialogButton label="New topic…" title="Start a new topic">
            {(close) => <NewTopicForm session={session} onDone={close} />}
          </DialogButton>
          <Button
            disabled={status === 'idle' || interrupt.isPending}
            title={interrupt.error?.message ?? 'End this turn, and keep the run'}
            onClick={() => interrupt.mutate(undefined)}
          >
            {interrupt.error ? 'Try again' : 'Interrupt'}
          </Button>
        </>
      )}
      <DialogButton primary label="Stop…" title="Stop this run">
        {(close) => <StopForm session={session} onDone={close} />}
      </DialogButton>
    </div>
  );
}
