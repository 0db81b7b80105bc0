'use client';

import { type ReactNode, useState } from 'react';
import { DAY, MINUTE, toIso } from '@/lib/base/time';
import { describeTimes, startOfDay } from '../_data/days';
import { useIsHydrated } from '../_data/use-is-hydrated';
import { useNow } from '../_data/use-now';
import { choicesOf, Select } from './controls';
import { TimeFields, type Times } from './range-fields';

const days = (now: number, first: number, end?: number): Times => ({
  from: startOfDay(now, first).toISOString(),
  to: end === undefined ? null : startOfDay(now, end).toISOString(),
});

const PRESETS: Record<string, (now: number) => Times> = {
  Today: (now) => days(now, 0),
  'Last 24 hours': (now) => ({ from: toIso(now - (now % MINUTE) - DAY), to: null }),
  Yesterday: (now) => days(now, -1, 0),
  'Last 7 days': (now) => days(now, -6),
  'Last 30 days': (now) => days(now, -29),
};

const CUSTOM = 'Other times';

interface TimeFilterProps {
  times: Times;
  /** `isTyped` lets the caller keep each key press out of the browser's history. */
  onChange(times: Times, isTyped: boolean): void;
}

/** Gives the times themselves, and not the name of a choice, so that a link shows the same sessions tomorrow. */
export function TimeFilter({ times, onChange }: TimeFilterProps): ReactNode {
  const { from, to } = times;
  const now = useNow();
  const isHydrated = useIsHydrated();
  const [isCustom, setIsCustom] = useState(false);
  const names = Object.keys(PRESETS);
  const isShown = (preset?: Times): boolean => preset?.from === from && preset.to === to;
  const nameOfTimes = (): string => names.find((name) => isShown(PRESETS[name]?.(now))) ?? describeTimes(from, to);

  function choose(name: string | null): void {
    setIsCustom(name === CUSTOM);
    if (name === CUSTOM) {
      if (!from && !to) onChange(days(now, -1, 1), false);
    } else onChange(PRESETS[name ?? '']?.(now) ?? { from: null, to: null }, false);
  }

  return (
    <>
      <Select
        label="Time"
        any="Any time"
        choices={choicesOf([...names, CUSTOM])}
        value={isCustom ? CUSTOM : isHydrated && (from || to) ? nameOfTimes() : null}
        onChange={choose}
      />
      {isCustom && <TimeFields mayBeOpen times={times} onChange={(typed) => onChange(typed, true)} />}
    </>
  );
}
