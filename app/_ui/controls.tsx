import clsx from 'clsx';
import { ChevronDown, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

const CONTROL = 'h-control rounded-control border border-line-strong bg-panel px-2.5';

export function Button({ primary, className, ...props }: ComponentProps<'button'> & { primary?: boolean }): ReactNode {
  const look = primary
    ? 'h-control rounded-control bg-ink px-3 text-panel hover:opacity-85'
    : `${CONTROL} enabled:hover:bg-sunken`;
  return (
    <button
      type="button"
      {...props}
      className={clsx('inline-flex shrink-0 items-center gap-1.5 font-medium disabled:opacity-50', look, className)}
    />
  );
}

export function IconButton({
  icon: Icon,
  label,
  ...props
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...props}
      className="grid size-7 shrink-0 place-items-center rounded-control text-faint hover:bg-sunken hover:text-ink"
    >
      <Icon className="size-4" aria-hidden />
    </button>
  );
}

/** A `quiet` link, for lists in which every name is one, is underlined only under the pointer. */
export function TextLink({ quiet, className, ...props }: ComponentProps<typeof Link> & { quiet?: boolean }): ReactNode {
  const look = quiet ? 'hover:underline' : 'underline hover:decoration-ink';
  return (
    <Link prefetch={false} {...props} className={clsx('decoration-line-strong underline-offset-3', look, className)} />
  );
}

export function TextInput({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input type="text" {...props} className={clsx(CONTROL, 'min-w-0 placeholder:text-faint', className)} />;
}

interface SelectProps {
  label: string;
  value: string | null;
  choices: { value: string; label: string }[];
  /** The label of the choice that selects nothing, if there is one. */
  any?: string;
  onChange(value: string | null): void;
}

export const choicesOf = (values: string[] = []): SelectProps['choices'] =>
  values.map((value) => ({ value, label: value }));

export function Select({ label, value, choices, any, onChange }: SelectProps): ReactNode {
  // A link can name a value that the list lacks, and the control must still show what is in force.
  const all =
    value && !choices.some((choice) => choice.value === value) ? [...choices, { value, label: value }] : choices;
  return (
    <span className="relative inline-flex items-center">
      <select
        aria-label={label}
        value={value ?? ''}
        onChange={({ target }) => onChange(target.value || null)}
        className={clsx(CONTROL, 'max-w-48 appearance-none truncate pr-7', !value && 'text-soft')}
      >
        {any && <option value="">{any}</option>}
        {all.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-faint" aria-hidden />
    </span>
  );
}
