'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useMay } from '@/app/_data/rights';
import { useAction } from '@/app/_data/use-action';
import { DialogButton } from '@/app/_ui/dialog';
import { FilterSelect } from '@/app/_ui/filter-select';
import { Field, Form, SelectField, TextField, textIn } from '@/app/_ui/form';
import type { Matcher } from '@/lib/alerts/lifecycle/rating';
import { formatDuration } from '@/lib/base/format';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time';
import { useKindChoices } from './labels';

const DURATIONS = [30 * MINUTE, HOUR, 4 * HOUR, DAY, 3 * DAY, 7 * DAY, 30 * DAY].map((ms) => ({
  value: String(ms / SECOND),
  label: formatDuration(ms),
}));

function SilenceForm({ suggested, onDone }: { suggested: Matcher; onDone(): void }): ReactNode {
  const kindChoices = useKindChoices();
  const [silence, setSilence] = useState({ ...suggested, seconds: HOUR / SECOND });
  const change = (fields: Partial<typeof silence>): void => setSilence({ ...silence, ...fields });
  const action = useAction((comment: string) => send('POST', '/silences', { ...silence, comment }), onDone);
  return (
    <Form action={action} submit="Silence" onSubmit={(fields) => action.mutate(textIn(fields, 'comment'))}>
      <p className="text-soft">Alerts that match all of these are still listed, but no channel is told of them.</p>
      <div className="grid grid-cols-2 gap-4">
        <Field label="Project">
          {({ id }) => (
            <FilterSelect id={id} of="project" value={silence.project} onChange={(project) => change({ project })} />
          )}
        </Field>
        <Field label="Host">
          {({ id }) => <FilterSelect id={id} of="host" value={silence.host} onChange={(host) => change({ host })} />}
        </Field>
        <Field label="Job">
          {({ id }) => (
            <FilterSelect id={id} of="job" value={silence.job ?? null} onChange={(job) => change({ job })} />
          )}
        </Field>
        <SelectField
          label="Kind"
          any="Any kind"
          choices={kindChoices}
          value={silence.kind}
          onChange={(kind) => change({ kind })}
        />
        <SelectField
          label="For"
          choices={DURATIONS}
          value={String(silence.seconds)}
          onChange={(chosen) => change({ seconds: Number(chosen) })}
        />
      </div>
      <TextField label="Why" name="comment" maxLength={500} placeholder="Optional" />
    </Form>
  );
}

export function SilenceButton({ suggested }: { suggested: Matcher }): ReactNode {
  return (
    useMay('respond', suggested.project ? [suggested.project] : []) && (
      <DialogButton label="Silence…" title="Silence alerts">
        {(close) => <SilenceForm suggested={suggested} onDone={close} />}
      </DialogButton>
    )
  );
}
