'use client';

import type { ReactNode } from 'react';
import { send } from '@/app/_data/api';
import { useMay } from '@/app/_data/rights';
import { useAction } from '@/app/_data/use-action';
import { Button } from '@/app/_ui/controls';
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
  const { mutate, isPending, error } = useAction(() => send('PATCH', alertPath(id), { acknowledged }));
  return (
    useMay('respond', projects) &&
    state !== 'resolved' && (
      <Button
        small={small}
        primary={!small && acknowledged}
        title={error?.message}
        aria-busy={isPending}
        onClick={() => isPending || mutate()}
      >
        {error ? 'Try again' : acknowledged ? 'Acknowledge' : 'Take back'}
      </Button>
    )
  );
}
