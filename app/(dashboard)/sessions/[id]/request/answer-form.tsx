'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Button, TextInput } from '@/app/_ui/controls';
import { Checkbox, Failure } from '@/app/_ui/form';
import { sessionPath } from '@/lib/base/paths';
import type { OpenRequest } from '@/lib/views/sessions/request';
import { COMMAND_TTL_MS, MAX_MESSAGE_LENGTH } from '@/lib/wire/control';
import type { WaitKind } from '@/lib/wire/waits';
import { answersIn } from './questions';

/** A request can replace another under the pointer, so a click that was meant for the earlier one must not count. */
const ENABLE_AFTER_MS = 700;

const ACCEPT_LABELS: Record<WaitKind, string> = {
  permission: 'Allow once',
  plan: 'Approve',
  question: 'Send the answer',
};
const BUTTON = 'justify-center max-sm:h-11 max-sm:flex-1';

interface Props {
  sessionId: string;
  kind: WaitKind;
  request: OpenRequest;
  questionCount: number;
  children: ReactNode;
}

export function AnswerForm({ sessionId, kind, request, questionCount, children }: Props): ReactNode {
  const action = useAction((answer: object) =>
    send('POST', `${sessionPath(sessionId)}/commands`, { ...answer, request: request.id }),
  );
  const [isNew, setIsNew] = useState(true);
  const [isConfirmed, setIsConfirmed] = useState(false);
  const [answers, setAnswers] = useState<string[]>([]);
  const [message, setMessage] = useState('');
  useEffect(() => {
    const timer = window.setTimeout(() => setIsNew(false), ENABLE_AFTER_MS);
    return () => window.clearTimeout(timer);
  }, []);

  // A form that is still shown when its answer has expired can be answered again.
  const { isSuccess, reset } = action;
  useEffect(() => {
    const timer = isSuccess ? window.setTimeout(reset, COMMAND_TTL_MS) : undefined;
    return () => window.clearTimeout(timer);
  }, [isSuccess, reset]);

  const isQuestion = kind === 'question';
  const isLocked = isNew || action.isPending || action.isSuccess;
  const isReady = isQuestion ? answers.length > 0 && answers.every(Boolean) : isConfirmed || !request.isPartial;
  const deny = (): void => action.mutate({ type: 'deny', text: message });
  return (
    <form
      className="flex flex-col gap-3"
      // Enter in a text field must never allow anything, so the form has no submit button.
      onSubmit={(event) => event.preventDefault()}
      onInput={({ currentTarget }) => setAnswers(answersIn(new FormData(currentTarget), questionCount))}
    >
      {children}
      {request.isPartial && !isQuestion && (
        <Checkbox checked={isConfirmed} onChange={({ target }) => setIsConfirmed(target.checked)}>
          I accept the parts that I cannot read
        </Checkbox>
      )}
      <Failure error={action.error} />
      <div className="flex flex-wrap items-center gap-2">
        <Button
          primary
          className={BUTTON}
          disabled={isLocked || !isReady}
          onClick={() => action.mutate(isQuestion ? { type: 'answer', answers } : { type: 'allow' })}
        >
          {ACCEPT_LABELS[kind]}
        </Button>
        <Button className={BUTTON} disabled={isLocked} onClick={deny}>
          Deny
        </Button>
        <TextInput
          aria-label="Message with a denial"
          placeholder="If you deny: why, or what to do instead"
          value={message}
          maxLength={MAX_MESSAGE_LENGTH}
          onChange={({ target }) => setMessage(target.value)}
          onKeyDown={({ key, nativeEvent }) =>
            key === 'Enter' && !nativeEvent.isComposing && message && !isLocked && deny()
          }
          className="max-sm:order-first max-sm:h-11 max-sm:w-full sm:max-w-md sm:flex-1"
        />
        <span role="status" className="text-soft empty:hidden max-sm:w-full">
          {action.isSuccess && 'Sent to the host.'}
        </span>
      </div>
    </form>
  );
}
