'use client';

import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FilterChoices } from '@/lib/views/sessions/choices';
import { useApi } from '../_data/api';
import { Button, choicesOf, Select } from './controls';

const LISTS = {
  Project: 'projects',
  Host: 'hosts',
  User: 'users',
  Model: 'models',
  Version: 'versions',
  Branch: 'branches',
  Label: 'labels',
} as const;

interface FilterSelectProps {
  of: keyof typeof LISTS;
  any?: string;
  id?: string;
  value: string | null;
  onChange(value: string | null): void;
}

export const useFilterChoices = (): FilterChoices | undefined =>
  useApi<FilterChoices>('/filters', {}, { isCostly: true }).data;

export function FilterSelect({ of, any = `Any ${of.toLowerCase()}`, ...props }: FilterSelectProps): ReactNode {
  return <Select label={of} any={any} choices={choicesOf(useFilterChoices()?.[LISTS[of]])} {...props} />;
}

/** Shows a filter that is in the URL and has no control of its own. */
export function FilterChip({ onRemove, children }: { onRemove(): void; children: ReactNode }): ReactNode {
  return (
    <Button title="Remove this filter" className="max-w-72" onClick={onRemove}>
      <span className="truncate">{children}</span> <X className="size-3.5 shrink-0 text-faint" aria-hidden />
    </Button>
  );
}
