'use client';

import { type ReactNode, useState } from 'react';
import { send, useApi } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Checkbox, Form, TextField } from '@/app/_ui/form';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { withParams } from '@/lib/base/paths';
import type { Policies } from '@/lib/health/store/policies';
import { ProjectOverrides, ScopeSelect, useScope } from '../scope';
import { ChangedElsewhere } from './changed-elsewhere';
import { type Draft, draftOf, mergeDrafts, POLICY_FIELDS, policyOf, savedIn } from './draft';
import { Preview } from './preview';

interface EditorProps {
  policies: Policies;
  project: string | null;
  onRefused(): void;
}

function PolicyEditor({ policies, project, onRefused }: EditorProps): ReactNode {
  const isTeam = project === null;
  const latest = savedIn(policies, project);
  const [base, setBase] = useState(latest);
  const [draft, setDraft] = useState(latest.draft);
  const teams = draftOf(policies.team);
  const policy = policyOf(draft, isTeam);
  const action = useAction(
    () => send<Policies>('PUT', withParams('/policy', { project, revision: base.revision }), policy),
    (saved) => setBase(savedIn(saved, project)),
  );
  const change = (fields: Draft): void => {
    action.reset();
    setDraft({ ...draft, ...fields });
  };
  const merge = (): void => {
    change(mergeDrafts(draftOf(policy), base.draft, latest.draft));
    setBase(latest);
  };

  return (
    <div className="grid items-start gap-section xl:grid-cols-2">
      <Panel title={project ?? 'The whole team'} padded>
        <Form action={action} submit="Save" onSubmit={() => action.mutate(undefined, { onError: onRefused })}>
          <p className="text-soft">
            Every run’s init event is held against this. Put commas between names; <code>*</code> and <code>?</code>{' '}
            match any text and any character. An empty field asks for nothing.
          </p>
          {POLICY_FIELDS.map(({ name, label, example }) => {
            const isInherited = !isTeam && draft[name] === undefined;
            return (
              <div key={name} className="relative">
                <TextField
                  label={label}
                  name={name}
                  spellCheck={false}
                  disabled={isInherited}
                  value={(isInherited ? teams[name] : draft[name]) ?? ''}
                  hint={!isInherited && `Such as ${example}`}
                  onChange={({ target }) => change({ [name]: target.value })}
                />
                {!isTeam && (
                  <span className="absolute top-0 right-0 text-small text-soft">
                    <Checkbox
                      aria-label={`As the team: ${label}`}
                      checked={isInherited}
                      onChange={() => change({ [name]: isInherited ? (teams[name] ?? '') : undefined })}
                    >
                      As the team
                    </Checkbox>
                  </span>
                )}
              </div>
            );
          })}
          {isTeam && (
            <ProjectOverrides path="/settings/policy" projects={policies.projects.map((one) => one.project)} />
          )}
          {latest.revision !== base.revision && !action.isPending && (
            <ChangedElsewhere base={base.draft} latest={latest.draft} isTeam={isTeam} onMerge={merge} />
          )}
        </Form>
      </Panel>
      <Preview project={project} policy={policy} />
    </div>
  );
}

export function PolicyView(): ReactNode {
  const project = useScope();
  const query = useApi<Policies>('/policy', {}, { isCostly: true });
  return (
    <>
      <PageHeader title="Policy">
        <ScopeSelect />
      </PageHeader>
      <Loaded query={query}>
        {(policies) => (
          <PolicyEditor key={project} policies={policies} project={project} onRefused={() => query.refetch()} />
        )}
      </Loaded>
    </>
  );
}
