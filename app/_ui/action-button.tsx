'use client';

import type { ComponentProps, ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { Button, isRepeatedClick } from './controls';
import { Dialog } from './dialog';
import { Failure } from './form';

interface Action {
  isPending: boolean;
  error: Error | null;
  mutate(): void;
  reset(): void;
}

/** Shows why an action failed, for a control that has no room for a sentence beside it. */
export function FailureDialog({ action: { error, reset } }: { action: Pick<Action, 'error' | 'reset'> }): ReactNode {
  return (
    error &&
    createPortal(
      <Dialog title="That did not work" onClose={reset}>
        <Failure error={error} />
      </Dialog>,
      document.body,
    )
  );
}

interface ActionButtonProps extends Omit<ComponentProps<typeof Button>, 'onClick'> {
  action: Action;
  /** The user must agree to this first. */
  question?: string;
}

/** Makes a change with one click. After a quick answer, a double click would undo it or hit the next row's button. */
export function ActionButton({ action, question, ...props }: ActionButtonProps): ReactNode {
  return (
    <>
      <Button
        {...props}
        // A disabled button would lose the keyboard's focus.
        aria-disabled={action.isPending}
        onClick={(event) => {
          if (!action.isPending && !isRepeatedClick(event) && (!question || confirm(question))) action.mutate();
        }}
      />
      <FailureDialog action={action} />
    </>
  );
}
