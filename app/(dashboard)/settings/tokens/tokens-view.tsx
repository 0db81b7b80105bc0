'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { useWholeList } from '@/app/_data/use-whole-list';
import { Command } from '@/app/_ui/command';
import { DialogButton } from '@/app/_ui/dialog';
import { Form, SelectField, TextField, textIn } from '@/app/_ui/form';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel } from '@/app/_ui/panel';
import type { Grant } from '@/lib/access/authorize';
import type { NewToken, Scope } from '@/lib/access/tokens';
import type { TokenSummary } from '@/lib/views/tokens';
import { ProjectsField } from '../projects-field';
import { TokenTable } from './token-table';

const SCOPES: Record<Scope, { label: string; hint: string }> = {
  ingest: { label: 'Send events', hint: 'For agents. It reads nothing.' },
  read: {
    label: 'Read',
    hint: 'For reports and Prometheus. It reads everything but settings, the content of sessions too.',
  },
};

const READ_LABELS = { member: 'Everything', viewer: 'Status and cost' };
const SCOPE_CHOICES = Object.entries(SCOPES).map(([value, { label }]) => ({ value, label }));

function TokenForm(): ReactNode {
  const [scope, setScope] = useState<Scope>('read');
  const [projects, setProjects] = useState<Grant[] | null>(null);
  const action = useAction((name: string) =>
    send<NewToken>('POST', '/tokens', { name, scope, projects: scope === 'read' ? projects : null }),
  );
  if (action.data) {
    return (
      <div className="flex flex-col gap-3">
        <p>Copy it now. It is not shown again.</p>
        <Command>{action.data.token}</Command>
      </div>
    );
  }
  return (
    <Form action={action} submit="Make the token" onSubmit={(form) => action.mutate(textIn(form, 'name'))}>
      <TextField label="Name" name="name" maxLength={100} required />
      <SelectField
        label="May"
        hint={SCOPES[scope].hint}
        value={scope}
        choices={SCOPE_CHOICES}
        onChange={(chosen) => setScope(chosen as Scope)}
      />
      {scope === 'read' && <ProjectsField value={projects} labels={READ_LABELS} onChange={setProjects} />}
    </Form>
  );
}

export function TokensView(): ReactNode {
  const tokens = useWholeList<TokenSummary>('/tokens');
  return (
    <>
      <PageHeader title="Tokens">
        <DialogButton primary label="New token…" title="Make a token">
          {() => <TokenForm />}
        </DialogButton>
      </PageHeader>
      <Panel title="In force" count={tokens.data?.length}>
        <Loaded query={tokens}>{(all) => <TokenTable tokens={all} />}</Loaded>
      </Panel>
    </>
  );
}
