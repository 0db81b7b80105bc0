'use client';

import { type ReactNode, useState } from 'react';
import { useDebounce } from 'use-debounce';
import { api, send, useApi } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Form, numberIn, TextField } from '@/app/_ui/form';
import { Notice } from '@/app/_ui/notice';
import { formatBytes, plural } from '@/lib/base/format';
import { withParams } from '@/lib/base/paths';
import type { Retention } from '@/lib/retention/setting';
import type { Removal, Storage } from '@/lib/views/storage';

type Limits = Pick<Retention, 'contentDays' | 'eventDays'>;

const MAX_DAYS = 3650;

const isValid = (days: number | null): days is number =>
  Number.isInteger(days) && Number(days) >= 1 && Number(days) <= MAX_DAYS;

const isShorter = (days: number | null, saved: number | null): boolean =>
  isValid(days) && (saved === null || days < saved);

function describe({ content, events }: Removal): string | undefined {
  const parts = [
    content.sessions > 0 && `content from ${plural(content.sessions, 'session')} (${formatBytes(content.bytes)})`,
    events.sessions > 0 && `all events of ${plural(events.sessions, 'session')} (${formatBytes(events.bytes)})`,
  ].filter(Boolean);
  return parts.length === 0 ? undefined : `Saving removes ${parts.join(' and ')}. It cannot be brought back.`;
}

const queryOf = ({ contentDays, eventDays }: Limits): Record<string, string | undefined> => ({
  contentDays: isValid(contentDays) ? String(contentDays) : undefined,
  eventDays: isValid(eventDays) ? String(eventDays) : undefined,
});

function RemovalPreview({ limits }: { limits: Limits }): ReactNode {
  const { data } = useApi<Removal>('/storage/preview', queryOf(limits), { isCostly: true });
  const removal = data && describe(data);
  return (
    <div role="status">
      {removal ? (
        <Notice tone="caution">{removal}</Notice>
      ) : (
        data && <p className="text-soft">Nothing is old enough to be removed yet.</p>
      )}
    </div>
  );
}

export function RetentionForm({ storage }: { storage: Storage }): ReactNode {
  const { contentDays, eventDays, diskGigabytes } = storage;
  const [typed, setTyped] = useState<Limits>({ contentDays, eventDays });
  const [limits] = useDebounce(typed, 300);
  const shortens = (next: Limits): boolean =>
    isShorter(next.contentDays, contentDays) || isShorter(next.eventDays, eventDays);

  // The question is asked with fresh figures, because the form may be sent before the preview has caught up.
  const action = useAction(async (retention: Retention) => {
    const removal =
      shortens(retention) && describe(await api<Removal>(withParams('/storage/preview', queryOf(retention))));
    if (removal && !confirm(removal)) throw new Error('Nothing was changed.');
    await send('PUT', '/storage', retention);
  });
  const daysField = (name: keyof Limits, label: string, hint: string): ReactNode => (
    <TextField
      type="number"
      label={label}
      name={name}
      min={1}
      max={MAX_DAYS}
      defaultValue={storage[name] ?? ''}
      hint={hint}
      onChange={({ target: { value } }) => setTyped({ ...typed, [name]: value === '' ? null : Number(value) })}
    />
  );
  return (
    <Form
      action={action}
      submit="Save"
      onSubmit={(form) =>
        action.mutate({
          contentDays: numberIn(form, 'contentDays'),
          eventDays: numberIn(form, 'eventDays'),
          diskGigabytes: numberIn(form, 'diskGigabytes'),
        })
      }
    >
      <p className="text-soft">Each session’s status, output and cost stay for good, whatever is set here.</p>
      <div className="grid gap-4 sm:grid-cols-3">
        {daysField(
          'contentDays',
          'Days to keep content',
          'Prompts, answers, commands and output. Empty keeps them for good.',
        )}
        {daysField(
          'eventDays',
          'Days to keep events',
          'A session’s whole transcript and timeline. Empty keeps them for good.',
        )}
        <TextField
          type="number"
          label="Size of the disk, in GB"
          name="diskGigabytes"
          min={0}
          step="any"
          defaultValue={diskGigabytes ?? ''}
          hint="Runvigil warns before the database fills it."
        />
      </div>
      {shortens(limits) && <RemovalPreview limits={limits} />}
    </Form>
  );
}
