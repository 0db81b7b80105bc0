import clsx from 'clsx';
import { ChevronDown, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';

export const CONTROL =
  'h-control rounded-control border border-line-strong bg-panel px-2.5 aria-invalid:border-bad disabled:bg-sunken disabled:text-soft';

const BUTTON =
  'inline-flex shrink-0 items-center gap-1.5 whitespace-nowrap rounded-control font-medium disabled:opacity-50 aria-disabled:opacity-50';
const PLAIN = 'border border-line-strong bg-panel text-ink not-disabled:hover:bg-sunken';

/** The second click of a double click. */
export const isRepeatedClick = ({ detail }: MouseEvent): boolean => detail > 1;

/** A `small` button fits in a table's row without making it taller, and is clickable above the row's link. */
export function Button({
  primary,
  small,
  className,
  ...props
}: ComponentProps<'button'> & { primary?: boolean; small?: boolean }): ReactNode {
  const size = small ? 'relative -my-0.5 h-6 px-2 align-top text-small' : 'h-control px-3';
  return (
    <button
      type="button"
      {...props}
      className={clsx(BUTTON, primary ? 'bg-ink text-panel hover:opacity-85' : PLAIN, size, className)}
    />
  );
}

/** Use this for a URL that is not a dashboard page, and so needs a full page load. */
export function ButtonAnchor(props: ComponentProps<'a'>): ReactNode {
  return <a {...props} className={clsx(BUTTON, PLAIN, 'h-control justify-center px-3')} />;
}

export function ButtonLink(props: ComponentProps<typeof Link>): ReactNode {
  return <Link prefetch={false} {...props} className={clsx(BUTTON, PLAIN, 'h-control px-3')} />;
}

interface SegmentsProps<Value extends string> {
  label: string;
  choices: Record<Value, string>;
  value: Value;
  onChange(value: Value): void;
}

export function Segments<Value extends string>({ label, choices, value, onChange }: SegmentsProps<Value>): ReactNode {
  return (
    <fieldset aria-label={label} className="inline-flex shrink-0 rounded-control bg-line/70 p-0.5 text-small">
      {(Object.keys(choices) as Value[]).map((choice) => (
        <button
          key={choice}
          type="button"
          aria-pressed={choice === value}
          onClick={() => onChange(choice)}
          className="h-6.5 rounded-sm px-2.5 font-medium text-soft hover:text-ink aria-pressed:bg-panel aria-pressed:text-ink"
        >
          {choices[choice]}
        </button>
      ))}
    </fieldset>
  );
}

export const ICON_BUTTON =
  'grid size-7 shrink-0 place-items-center rounded-control text-faint hover:bg-sunken hover:text-ink';

export function IconButton({
  icon: Icon,
  label,
  ...props
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button type="button" aria-label={label} title={label} {...props} className={ICON_BUTTON}>
      <Icon className="size-4" aria-hidden />
    </button>
  );
}

/** A `quiet` link is underlined only on hover, which suits lists in which every name is a link. */
export function TextLink({ quiet, className, ...props }: ComponentProps<typeof Link> & { quiet?: boolean }): ReactNode {
  const underline = quiet ? 'hover:underline' : 'underline hover:decoration-ink';
  return (
    <Link
      prefetch={false}
      {...props}
      className={clsx('decoration-line-strong underline-offset-3', underline, className)}
    />
  );
}

export function TextInput({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input type="text" {...props} className={clsx(CONTROL, 'min-w-0 placeholder:text-faint', className)} />;
}

interface SelectProps {
  label: string;
  /** A form passes an id. The select then fills its column, and is labelled by the form's `<label>`. */
  id?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: boolean;
  value: string | null;
  choices: { value: string; label: string }[];
  /** The label of the choice that selects nothing, if there is one. */
  any?: string;
  onChange(value: string | null): void;
}

export const choicesOf = (values: string[] = []): SelectProps['choices'] =>
  values.map((value) => ({ value, label: value }));

export function Select({ label, id, value, choices, any, onChange, ...aria }: SelectProps): ReactNode {
  // The URL can have a value that is not among the choices, and the control must still show it.
  const all =
    value && !choices.some((choice) => choice.value === value) ? [...choices, { value, label: value }] : choices;
  return (
    <span className="relative inline-flex items-center">
      <select
        {...aria}
        id={id}
        aria-label={id ? undefined : label}
        value={value ?? ''}
        onChange={({ target }) => onChange(target.value || null)}
        className={clsx(CONTROL, 'appearance-none truncate pr-7', id ? 'w-full' : 'max-w-48', !value && 'text-soft')}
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
