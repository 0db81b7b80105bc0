'use client';

import type { ReactNode } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { TextLink } from '@/app/_ui/controls';
import { DialogButton } from '@/app/_ui/dialog';
import { Form } from '@/app/_ui/form';
import { Panel } from '@/app/_ui/panel';
import { sessionPath } from '@/lib/base/paths';
import type { SessionDetail } from '@/lib/views/sessions/detail';

export function ContentPanel({ session: { id, purgedAt, sharesHistoryWith } }: { session: SessionDetail }): ReactNode {
  const action = useAction(() => send('DELETE', `${sessionPath(id)}/content`));
  return (
    <Panel title="Content" padded>
      {purgedAt ? (
        <p className="text-soft">Purged. It takes no more.</p>
      ) : (
        <DialogButton label="Purge…" title="Purge this session’s content">
          {() => (
            <Form action={action} submit="Purge for good" onSubmit={() => action.mutate()}>
              <p>
                Its prompts, answers, commands and output go at once, also from titles, search and alerts, and no import
                brings them back. Its status and cost stay.
              </p>
              <p className="text-soft">
                Backups, files on its host and messages that were already sent keep what they have.
              </p>
            </Form>
          )}
        </DialogButton>
      )}
      {sharesHistoryWith.map((other) => (
        <p key={other} className="wrap-anywhere mt-2 text-small text-soft">
          <TextLink href={sessionPath(other)}>{other}</TextLink> shares its history, and may hold copies.
        </p>
      ))}
    </Panel>
  );
}
