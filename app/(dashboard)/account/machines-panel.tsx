'use client';

import type { ReactNode } from 'react';
import { send } from '@/app/_data/api';
import { useMay } from '@/app/_data/rights';
import { useAction } from '@/app/_data/use-action';
import { useWholeList } from '@/app/_data/use-whole-list';
import { Command } from '@/app/_ui/command';
import { DialogButton } from '@/app/_ui/dialog';
import { Form, TextField, textIn } from '@/app/_ui/form';
import { Loaded } from '@/app/_ui/loaded';
import { Panel, PanelNote } from '@/app/_ui/panel';
import type { Enrolment } from '@/lib/server/enrolment';
import type { TokenSummary } from '@/lib/views/tokens';
import { LoopbackUrlNotice } from '../hosts/enrol-panel';
import { TokenTable } from '../settings/tokens/token-table';

function EnrolForm(): ReactNode {
  const action = useAction((name: string) => send<Enrolment>('POST', '/account/enrolments', { name }));
  if (!action.data) {
    return (
      <Form action={action} submit="Make the command" onSubmit={(form) => action.mutate(textIn(form, 'name'))}>
        <TextField label="What to call it" name="name" defaultValue="Laptop" maxLength={100} required />
      </Form>
    );
  }
  return (
    <div className="flex flex-col gap-3">
      <LoopbackUrlNotice url={action.data.url} />
      <p>Paste this on your machine. It needs Node and curl. The token in it is yours, and is not shown again.</p>
      <Command>{action.data.command}</Command>
      <p>
        Then record your sessions. Leave out <code className="whitespace-nowrap">--content full</code> to keep their
        text on the machine.
      </p>
      <Command>runvigil service --content full</Command>
      <p>To answer their requests from here too:</p>
      <Command>runvigil hooks install</Command>
      <p className="text-soft">
        If <code>runvigil</code> is not on your PATH, use the path that the first command prints.
      </p>
    </div>
  );
}

export function MachinesPanel(): ReactNode {
  const tokens = useWholeList<TokenSummary>('/account/tokens');
  // Someone who has become a viewer can still revoke what they added before.
  const mayAdd = useMay('own');
  if (!mayAdd && !tokens.data?.length) return null;
  const enrol = mayAdd && (
    <DialogButton small label="Enrol a machine…" title="Enrol a machine of your own">
      {() => <EnrolForm />}
    </DialogButton>
  );
  return (
    <Panel title="Your machines" aside={enrol}>
      {tokens.data?.length !== 0 && <Loaded query={tokens}>{(all) => <TokenTable tokens={all} isOwn />}</Loaded>}
      <PanelNote>
        What they spend is counted under your name. Only you can read or answer their interactive sessions, until you
        share one.
      </PanelNote>
    </Panel>
  );
}
