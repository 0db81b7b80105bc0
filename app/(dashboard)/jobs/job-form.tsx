'use client';

import { type ReactNode, useState } from 'react';
import { ApiError, api, send, useApi } from '@/app/_data/api';
import { viewerTimeZone } from '@/app/_data/days';
import { useAction } from '@/app/_data/use-action';
import { useDebounced } from '@/app/_data/use-debounced';
import { useNow } from '@/app/_data/use-now';
import { Button, Segments } from '@/app/_ui/controls';
import { exactTime } from '@/app/_ui/figures';
import { Form, SelectField, TextField, textIn } from '@/app/_ui/form';
import { Notice } from '@/app/_ui/notice';
import { DAY, MINUTE, SECOND, toIso } from '@/lib/base/time';
import type { Suggestion } from '@/lib/jobs/suggest';
import type { JobDetail } from '@/lib/views/jobs/list';
import { describeSchedule, jobApiPath } from './labels';

const KINDS = { none: 'No schedule', cron: 'Cron', interval: 'Interval' };

const EXPECTATIONS = [
  { value: 'change', label: 'A change' },
  { value: 'commit', label: 'A commit' },
  { value: 'pull_request', label: 'A pull request' },
];

/** The schedule as it is being typed. Its times are in minutes. */
interface Draft {
  kind: keyof typeof KINDS;
  cron: string;
  timeZone: string;
  every: string;
  grace: string;
}

const toMinutes = (seconds: number): string => String(Number((seconds / 60).toFixed(3)));
const toSeconds = (minutes: string): number => Math.round((Number(minutes) * MINUTE) / SECOND);

function draftOf(schedule: Suggestion | undefined): Draft {
  const { cron, everySeconds, timeZone = '', graceSeconds = 900 } = schedule ?? {};
  return {
    kind: cron ? 'cron' : everySeconds ? 'interval' : 'none',
    cron: cron ?? '',
    timeZone: cron ? timeZone : viewerTimeZone(),
    every: toMinutes(everySeconds ?? 3600),
    grace: toMinutes(graceSeconds),
  };
}

const scheduleOf = ({ kind, cron, timeZone, every, grace }: Draft): Partial<Suggestion> => ({
  ...(kind === 'cron' && { cron, timeZone: timeZone.trim() }),
  ...(kind === 'interval' && { everySeconds: toSeconds(every) }),
  graceSeconds: toSeconds(grace),
});

function Times({ title, times }: { title: string; times: string[] }): ReactNode {
  return (
    <div className="text-small text-soft">
      <p className="font-medium">{title}</p>
      <ul data-testid="next-times" className="tabular-nums">
        {times.map((time) => (
          <li key={time}>{exactTime(time)}</li>
        ))}
      </ul>
    </div>
  );
}

function CronTimes({ draft }: { draft: Draft }): ReactNode {
  const params = { cron: useDebounced(draft.cron).trim(), timeZone: useDebounced(draft.timeZone).trim() };
  const { data, error } = useApi<{ times: string[] }>('/cron-times', params, {
    isPaused: !params.cron,
    isCostly: true,
  });
  if (!params.cron) return null;
  if (error) return <p className="text-bad text-small">{error.message}</p>;
  return data && <Times title="The next three times, on your clock" times={data.times} />;
}

function IntervalTimes({ every }: Pick<Draft, 'every'>): ReactNode {
  const [now, ms] = [useNow(), toSeconds(every) * SECOND];
  const isValid = ms > 0 && ms < now;
  return (
    isValid && (
      <Times
        title="The next three times, if it started now"
        times={[1, 2, 3].map((count) => toIso(now + count * ms))}
      />
    )
  );
}

/** Saving replaces a job's settings, which someone who is adding a job does not expect. */
async function refuseIfExists(path: string): Promise<void> {
  const existing = await api(path).catch((error: unknown) => {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
  });
  const message = 'is taken by another job of this project. Choose another name';
  if (existing) throw new ApiError(409, `The name ${message}.`, [{ field: 'name', message }]);
}

/** Without a `job`, the form adds one. */
export function JobForm({ job, onDone }: { job?: JobDetail; onDone(): void }): ReactNode {
  const [draft, setDraft] = useState(draftOf(job));
  const [expect, setExpect] = useState<string | null>(job?.expect ?? null);
  const bind = (field: keyof Draft): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: draft[field],
    onChange: ({ target }) => setDraft({ ...draft, [field]: target.value }),
  });
  const action = useAction(async (form: FormData) => {
    const path = jobApiPath(job?.project ?? textIn(form, 'project'), job?.name ?? textIn(form, 'name'));
    if (!job) await refuseIfExists(path);
    await send('PUT', path, { ...scheduleOf(draft), expect });
  }, onDone);
  const suggestion = job?.suggestion;
  const minutes = { type: 'number', min: 0, max: (366 * DAY) / MINUTE, step: 'any', required: true };
  const name = { required: true, maxLength: 256, pattern: '.*[^.\\s].*', title: 'Use more than dots and spaces.' };

  return (
    <Form action={action} submit="Save" onSubmit={action.mutate}>
      {!job && (
        <div className="grid grid-cols-2 gap-4">
          <TextField {...name} label="Project" name="project" />
          <TextField {...name} label="Name" name="name" hint="As given to --job" />
        </div>
      )}
      {suggestion && describeSchedule(suggestion) !== describeSchedule(job) && (
        <Notice>
          <p className="flex flex-wrap items-center justify-between gap-2">
            Its history suggests: {describeSchedule(suggestion)}
            <Button small onClick={() => setDraft(draftOf(suggestion))}>
              Use this
            </Button>
          </p>
        </Notice>
      )}
      <div>
        <Segments
          label="Schedule"
          choices={KINDS}
          value={draft.kind}
          onChange={(kind) => setDraft({ ...draft, kind })}
        />
      </div>
      {draft.kind !== 'none' && (
        <div className="grid grid-cols-2 gap-4">
          {draft.kind === 'cron' ? (
            <>
              <TextField label="Cron" name="cron" required placeholder="30 3 * * 1-5" {...bind('cron')} />
              <TextField label="Time zone" name="timeZone" required {...bind('timeZone')} />
            </>
          ) : (
            <TextField {...minutes} label="Every (minutes)" name="everySeconds" {...bind('every')} />
          )}
          <TextField
            {...minutes}
            label="Grace (minutes)"
            name="graceSeconds"
            hint="How late a start may be"
            {...bind('grace')}
          />
          {draft.kind === 'cron' ? <CronTimes draft={draft} /> : <IntervalTimes every={draft.every} />}
        </div>
      )}
      <SelectField
        label="Each execution should produce"
        any="Nothing in particular"
        choices={EXPECTATIONS}
        value={expect}
        onChange={setExpect}
      />
    </Form>
  );
}
