'use client';

import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DimensionName } from '@/lib/views/dimensions';
import type { FilterChoices } from '@/lib/views/filters/choices';
import { useApi } from '../_data/api';
import { useCatalog, useValueLabel } from '../_data/catalog';
import { Button, Select } from './controls';

const VERSION = { name: 'version', label: 'Version', plural: 'versions' } as const;

interface FilterSelectProps {
  of: DimensionName | 'version';
  any?: string;
  id?: string;
  value: string | null;
  onChange(value: string | null): void;
}

export const useFilterChoices = (): FilterChoices | undefined =>
  useApi<FilterChoices>('/filters', {}, { isCostly: true }).data;

export function FilterSelect({ of, any, ...props }: FilterSelectProps): ReactNode {
  const { label, plural } = useCatalog().dimensions.find(({ name }) => name === of) ?? VERSION;
  const labelOf = useValueLabel(of);
  const choices = (useFilterChoices()?.[plural] ?? []).map((value) => ({ value, label: labelOf(value) }));
  return <Select label={label} any={any ?? `Any ${label.toLowerCase()}`} choices={choices} {...props} />;
}

/** Shows a filter that is in the URL and has no control of its own. */
export function FilterChip({ onRemove, children }: { onRemove(): void; children: ReactNode }): ReactNode {
  return (
    <Button title="Remove this filter" className="max-w-72" onClick={onRemove}>
      <span className="truncate">{children}</span> <X className="size-3.5 shrink-0 text-faint" aria-hidden />
    </Button>
  );
}
