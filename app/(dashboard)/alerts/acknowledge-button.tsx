'use client';

import type { ReactNode } from 'react';
import { send } from '@/app/_data/api';
import { useMay } from '@/app/_data/rights';
import { useAction } from '@/app/_data/use-action';
import { ActionButton } from '@/app/_ui/action-button';
import type { Alert } from '@/lib/alerts/present';
import { alertPath } from '@/lib/base/paths';

export function AcknowledgeButton({
  alert: { id, state, projects },
  small,
}: {
  alert: Alert;
  small?: boolean;
}): ReactNode {
  const acknowledged = state === 'firing';
  const action = useAction(() => send('PATCH', alertPath(id), { acknowledged }));
  return (
    useMay('respond', projects) &&
    state !== 'resolved' && (
      <ActionButton small={small} primary={!small && acknowledged} action={action}>
        {acknowledged ? 'Acknowledge' : 'Take back'}
      </ActionButton>
    )
  );
}
