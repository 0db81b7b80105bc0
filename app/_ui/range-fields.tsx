'use client';

import { type ReactNode, useId, useState } from 'react';
import { minuteKey } from '../_data/days';
import { useIsHydrated } from '../_data/use-is-hydrated';
import { TextInput } from './controls';

type Ends = [start: string, end: string];

const KINDS = {
  date: { labels: ['First day', 'Last day'], max: '2999-12-31', noun: 'date' },
  'datetime-local': { labels: ['From', 'To'], max: '2999-12-31T23:59', noun: 'date and time' },
};

interface RangeFieldsProps {
  type: keyof typeof KINDS;
  ends: Ends;
  /** An empty field is then allowed, and leaves the range open at that end. */
  mayBeOpen?: boolean;
  onChange(ends: Ends): void;
}

/** A year passes through 0002, 0020 and 0202 while it is typed. */
const isComplete = (text: string): boolean => /^2\d{3}-/.test(text);

function faultOf(fields: HTMLInputElement[], { type, mayBeOpen }: RangeFieldsProps): string | undefined {
  const isOpen = ({ value, validity }: HTMLInputElement): boolean => !value && !validity.badInput;
  if (!fields.every((field) => isComplete(field.value) || (mayBeOpen && isOpen(field))))
    return `Enter a whole ${KINDS[type].noun}, in the year 2000 or later.`;
  const [start, end] = fields.map(({ value }) => value);
  if (start && end && (type === 'date' ? start > end : start >= end)) return 'Enter an end that is after the start.';
}

/** Keeps what is being typed to itself, and reports only a range that makes sense. */
export function RangeFields(props: RangeFieldsProps): ReactNode {
  const { type, ends, onChange } = props;
  const { labels, max } = KINDS[type];
  const faultId = useId();
  const [draft, setDraft] = useState<{ ends: Ends; fault: string; replaces: string }>();
  if (draft && draft.replaces !== ends.join()) setDraft(undefined);

  function read(fieldset: HTMLElement): void {
    const fields = [...fieldset.querySelectorAll('input')];
    const typed = fields.map(({ value }) => value) as Ends;
    const fault = faultOf(fields, props);
    setDraft(fault ? { ends: typed, fault, replaces: ends.join() } : undefined);
    if (!fault) onChange(typed);
  }

  return (
    <fieldset aria-label="Ends of the range" className="relative flex flex-wrap gap-2">
      {labels.map((label, index) => (
        <TextInput
          key={label}
          type={type}
          max={max}
          aria-label={label}
          aria-describedby={faultId}
          value={(draft?.ends ?? ends)[index]}
          onChange={({ target }) => read(target.parentElement as HTMLElement)}
        />
      ))}
      {/* It takes no room, so that the fields do not move while they are typed in. */}
      <p
        id={faultId}
        aria-live="polite"
        className="absolute top-full left-0 z-10 mt-1 w-full rounded-control border bg-panel px-2.5 py-1 text-caution text-small shadow-md empty:hidden"
      >
        {draft && `${draft.fault} Until then, the page shows the previous range.`}
      </p>
    </fieldset>
  );
}

/** The ends of a range as ISO times, which mean the same in every time zone. */
export interface Times {
  from: string | null;
  to: string | null;
}

const textOf = (time: string | null): string => (time && Date.parse(time) ? minuteKey(new Date(time)) : '');
const timeOf = (text: string): string | null => (text ? new Date(text).toISOString() : null);

interface TimeFieldsProps extends Pick<RangeFieldsProps, 'mayBeOpen'> {
  times: Times;
  onChange(times: Times): void;
}

export function TimeFields({ times: { from, to }, mayBeOpen, onChange }: TimeFieldsProps): ReactNode {
  return (
    useIsHydrated() && (
      <RangeFields
        type="datetime-local"
        ends={[textOf(from), textOf(to)]}
        mayBeOpen={mayBeOpen}
        onChange={([start, end]) => onChange({ from: timeOf(start), to: timeOf(end) })}
      />
    )
  );
}
