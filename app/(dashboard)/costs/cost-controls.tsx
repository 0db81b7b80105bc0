'use client';

import type { ReactNode } from 'react';
import { useCatalog } from '@/app/_data/catalog';
import { dayKey, startOfDay } from '@/app/_data/days';
import { Segments, Select, TextInput } from '@/app/_ui/controls';
import { FilterSelect } from '@/app/_ui/filter-select';
import type { Basis } from '@/lib/views/costs/measures';
import type { DimensionName } from '@/lib/views/dimensions';
import { PRESETS } from './range';
import type { CostView } from './use-cost-view';

const CUSTOM = { value: 'custom', label: 'Other dates' };
const BASIS_LABELS: Record<Basis, string> = { reported: 'Reported', list: 'List prices' };

export function BasisSwitch({ value, onChange }: { value: Basis; onChange(basis: Basis): void }): ReactNode {
  return <Segments label="Cost as" choices={BASIS_LABELS} value={value} onChange={onChange} />;
}

export function RangeControls({ view: { state, change, range } }: { view: CostView }): ReactNode {
  const isCustom = state.start !== null;
  const choose = (days: string | null): void =>
    void change(
      days === CUSTOM.value
        ? { days: null, start: dayKey(range.from), end: dayKey(startOfDay(range.to, -1)) }
        : { days, start: null, end: null },
    );
  const dayInput = (end: 'start' | 'end', label: string): ReactNode => (
    <TextInput
      type="date"
      aria-label={label}
      value={state[end] ?? ''}
      onChange={({ target }) => target.value && change({ [end]: target.value }, { history: 'replace' })}
    />
  );
  return (
    <>
      <BasisSwitch value={state.basis} onChange={(basis) => change({ basis })} />
      <Select
        label="Range"
        value={isCustom ? CUSTOM.value : state.days}
        choices={[...PRESETS, CUSTOM]}
        onChange={choose}
      />
      {isCustom && dayInput('start', 'First day')}
      {isCustom && dayInput('end', 'Last day')}
    </>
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
