'use client';

import type { ReactNode } from 'react';
import { send } from '@/app/_data/api';
import { useAccess } from '@/app/_data/rights';
import { useAction } from '@/app/_data/use-action';
import { DialogButton } from '@/app/_ui/dialog';
import { Form, textIn } from '@/app/_ui/form';
import { Panel } from '@/app/_ui/panel';
import { SHARING_LEVELS, type Sharing } from '@/lib/access/sharing';
import { sessionPath } from '@/lib/base/paths';
import type { SessionDetail } from '@/lib/views/sessions/detail';

const LABELS: Record<Sharing, string> = {
  private: 'Private',
  read: 'Shared for reading',
  control: 'Shared for reading and answering',
};

const describe = (sharing: Sharing, owner: string): string =>
  ({
    private: `Only ${owner} can read, answer or control it. Others see its status and cost.`,
    read: `The project’s members can read it. Only ${owner} can answer or control it.`,
    control: 'The project’s members can read it, control it, and allow its commands on its machine.',
  })[sharing];

function SharingForm({ session, onDone }: { session: SessionDetail; onDone(): void }): ReactNode {
  const action = useAction((sharing: string) => send('PUT', `${sessionPath(session.id)}/sharing`, { sharing }), onDone);
  return (
    <Form action={action} submit="Save" onSubmit={(form) => action.mutate(textIn(form, 'sharing'))}>
      {SHARING_LEVELS.map((level) => (
        <label key={level} className="flex items-start gap-2">
          <input
            type="radio"
            name="sharing"
            value={level}
            defaultChecked={level === session.sharing}
            className="mt-1"
          />
          <span>
            <span className="block font-medium">{LABELS[level]}</span>
            <span className="text-soft">{describe(level, 'you')}</span>
          </span>
        </label>
      ))}
    </Form>
  );
}

export function SharingPanel({ session }: { session: SessionDetail }): ReactNode {
  const { owner, sharing } = session;
  const isOwn = useAccess().userId === owner?.id;
  if (!owner) return null;
  const change = isOwn && (
    <DialogButton small label={sharing === 'private' ? 'Share…' : 'Change…'} title="Who may see this session">
      {(close) => <SharingForm session={session} onDone={close} />}
    </DialogButton>
  );
  return (
    <Panel title={LABELS[sharing]} aside={change} padded>
      <p className="wrap-anywhere text-soft">{describe(sharing, isOwn ? 'you' : owner.name)}</p>
    </Panel>
  );
}
