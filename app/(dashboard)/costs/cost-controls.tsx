'use client';

import type { ReactNode } from 'react';
import { useCatalog } from '@/app/_data/catalog';
import { dayKey, describeTimes, startOfDay } from '@/app/_data/days';
import { useIsHydrated } from '@/app/_data/use-is-hydrated';
import { Segments, Select } from '@/app/_ui/controls';
import { FilterSelect } from '@/app/_ui/filter-select';
import { Notice } from '@/app/_ui/notice';
import { RangeFields, TimeFields } from '@/app/_ui/range-fields';
import { QUARTER_MS } from '@/lib/costs/spend';
import type { Basis } from '@/lib/views/costs/measures';
import type { DimensionName } from '@/lib/views/dimensions';
import { PRESETS } from './range';
import { type CostView, DEFAULT_DAYS } from './use-cost-view';

const DATES = { value: 'custom', label: 'Other dates' };
const TIMES = { value: 'times', label: 'Other times' };
const NO_RANGE = { days: null, start: null, end: null, from: null, to: null };
const TYPED = { history: 'replace' } as const;
const BASIS_LABELS: Record<Basis, string> = { reported: 'Reported', list: 'List prices' };

export function BasisSwitch({ value, onChange }: { value: Basis; onChange(basis: Basis): void }): ReactNode {
  return <Segments label="Cost as" choices={BASIS_LABELS} value={value} onChange={onChange} />;
}

export function RangeControls({ view: { state, change, range, isRangeValid } }: { view: CostView }): ReactNode {
  const { days, start, end, from, to } = state;
  const chosen = from || to ? TIMES.value : start || end ? DATES.value : days;
  function choose(value: string | null): void {
    const dates = { start: dayKey(range.from), end: dayKey(startOfDay(range.to.getTime() - 1)) };
    const times = { from: range.from.toISOString(), to: range.to.toISOString() };
    void change({ ...NO_RANGE, ...(value === DATES.value ? dates : value === TIMES.value ? times : { days: value }) });
  }
  return (
    <>
      <BasisSwitch value={state.basis} onChange={(basis) => change({ basis })} />
      <Select
        label="Range"
        any={isRangeValid ? undefined : 'Choose a range'}
        value={isRangeValid ? chosen : null}
        choices={[...PRESETS, DATES, TIMES]}
        onChange={choose}
      />
      {isRangeValid && chosen === DATES.value && (
        <RangeFields
          type="date"
          ends={[start ?? '', end ?? '']}
          onChange={([first, last]) => change({ start: first, end: last }, TYPED)}
        />
      )}
      {isRangeValid && chosen === TIMES.value && (
        <TimeFields times={{ from, to: to ?? range.to.toISOString() }} onChange={(times) => change(times, TYPED)} />
      )}
    </>
  );
}

/** Says so if the page does not show exactly the range in its URL. */
export function RangeNotice({ view: { state, range, isRangeValid } }: { view: CostView }): ReactNode {
  const isHydrated = useIsHydrated();
  if (!isRangeValid)
    return (
      <Notice tone="caution">The range in this link is not valid, so these are the last {DEFAULT_DAYS} days.</Notice>
    );
  const isWidened = [state.from, state.to].some((time) => time && Date.parse(time) % QUARTER_MS !== 0);
  return (
    isHydrated &&
    isWidened && (
      <Notice>
        Spend is counted by the quarter hour, so this is{' '}
        {describeTimes(range.from.toISOString(), range.to.toISOString())}.
      </Notice>
    )
  );
}

export function Filters({ view: { state, change }, without }: { view: CostView; without?: DimensionName }): ReactNode {
  const dimensions = useCatalog().dimensions.filter(({ name }) => name !== without);
  return (
    <div className="-mt-2 flex flex-wrap gap-2">
      {dimensions.map(({ name }) => (
        <FilterSelect key={name} of={name} value={state[name]} onChange={(value) => change({ [name]: value })} />
      ))}
    </div>
  );
}
