'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/app/_ui/controls';
import { Dialog } from '@/app/_ui/dialog';
import { Field, Form } from '@/app/_ui/form';
import { Notice } from '@/app/_ui/notice';
import { formatCompact } from '@/lib/base/format';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { MAX_MESSAGE_LENGTH } from '@/lib/wire/control';
import { latestRunOf, type Recipient, useCommand } from './use-command';
import type { MessageDraft, MessageDraftState } from './use-message-draft';

const WORDS = {
  message: { title: 'Send a follow-up message', field: 'Message', submit: 'Send' },
  new_topic: { title: 'Start a new topic', field: 'First message, if any', submit: 'Start a new topic' },
};

interface Refusal {
  reason: string;
  alternative?: { label: string; recipient: Recipient };
}

/** Says why the run that the dialog was opened on can no longer take the message, and where else it can go. */
function refusalOf(session: SessionDetail, { type, run }: MessageDraft): Refusal | undefined {
  if (session.continuedIn)
    return {
      reason: 'The run has gone on in a new session, which knows nothing of this conversation.',
      alternative: { label: 'Send to the new session', recipient: { sessionId: session.continuedIn } },
    };
  if (!session.commands.includes(type)) {
    const cause = session.live ? 'The run takes no more messages' : 'The run has ended';
    return { reason: `${cause}, so this cannot be sent. Copy your text to use it when you resume the session.` };
  }
  const latest = latestRunOf(session);
  if (latest.run === run) return undefined;
  return {
    reason: 'Another run has resumed this session since you began to write.',
    alternative: { label: 'Send to the new run', recipient: latest },
  };
}

interface Props {
  session: SessionDetail;
  draft: MessageDraft;
  onClose: MessageDraftState['close'];
}

export function MessageDialog({ session, draft, onClose }: Props): ReactNode {
  const { type, idempotencyKey } = draft;
  const [text, setText] = useState(draft.text);
  const action = useCommand(type, () => onClose());
  const sendTo = (recipient: Recipient): void => action.mutate({ ...recipient, text: text.trim(), idempotencyKey });
  // The command that is being sent may itself be what moves the run on.
  const refusal = action.isPending ? undefined : refusalOf(session, draft);
  const alternative = refusal?.alternative;
  const { title, field, submit } = WORDS[type];
  return (
    <Dialog title={title} onClose={() => onClose({ ...draft, text })}>
      <Form
        action={action}
        submit={submit}
        disabled={refusal !== undefined}
        onSubmit={() => sendTo({ sessionId: session.id, run: draft.run })}
        more={alternative && <Button onClick={() => sendTo(alternative.recipient)}>{alternative.label}</Button>}
      >
        {type === 'new_topic' && (
          <p>
            The run forgets this conversation once its turn is over, and goes on in a new session. That saves about{' '}
            <strong className="font-semibold">{formatCompact(session.savedAfreshTokens)} tokens</strong> in every step.
          </p>
        )}
        <Field label={field} name="text">
          {(attributes) => (
            <textarea
              {...attributes}
              rows={5}
              required={type === 'message'}
              maxLength={MAX_MESSAGE_LENGTH}
              className="rounded-control border border-line-strong bg-panel px-2.5 py-1.5"
              value={text}
              readOnly={action.isPending}
              onChange={({ target }) => setText(target.value)}
              onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
                key === 'Enter' && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
              }
            />
          )}
        </Field>
        {refusal && (
          <div role="alert">
            <Notice tone="caution">{refusal.reason}</Notice>
          </div>
        )}
      </Form>
    </Dialog>
  );
}
