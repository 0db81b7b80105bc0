'use client';

import clsx from 'clsx';
import { Check } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { Button, CONTROL, Select } from './controls';
import { Notice } from './notice';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  className?: string;
  /** Gets the attributes that tie the control to its label and hint. */
  children(attributes: { id: string; 'aria-describedby'?: string }): ReactNode;
}

export function Field({ label, hint, className, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1', className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="text-faint text-small">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({
  label,
  hint,
  className,
  ...props
}: ComponentProps<'input'> & Omit<FieldProps, 'children'>): ReactNode {
  return (
    <Field label={label} hint={hint} className={className}>
      {(attributes) => (
        <input type="text" {...attributes} {...props} className={clsx(CONTROL, 'w-full placeholder:text-faint')} />
      )}
    </Field>
  );
}

export function SelectField({
  label,
  hint,
  ...props
}: ComponentProps<typeof Select> & Pick<FieldProps, 'hint'>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {({ id }) => <Select id={id} label={label} {...props} />}
    </Field>
  );
}

export function Checkbox({ children, ...props }: ComponentProps<'input'>): ReactNode {
  return (
    <label className="inline-flex items-center gap-2">
      <input type="checkbox" {...props} className="size-3.5 shrink-0 accent-ink" />
      {children}
    </label>
  );
}

export function Failure({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <div role="alert">
        <Notice tone="bad">{error.message}</Notice>
      </div>
    )
  );
}

interface FormProps {
  action: { isPending: boolean; isSuccess: boolean; error: Error | null };
  submit: string;
  /** This is shown beside the submit button. */
  more?: ReactNode;
  onSubmit(fields: FormData): void;
  children: ReactNode;
}

/** Uses `onSubmit` because React's `action` would clear the fields even when the server refuses them. */
export function Form({ action, submit, more, onSubmit, children }: FormProps): ReactNode {
  return (
    <form
      // If the form is submitted before its script loads, a GET would put the password in the URL.
      method="post"
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(new FormData(event.currentTarget));
      }}
    >
      {children}
      <Failure error={action.error} />
      <div className="flex flex-wrap items-center gap-2">
        <Button type="submit" primary disabled={action.isPending}>
          {submit}
        </Button>
        {more}
        <span role="status" className="flex items-center gap-1 text-good">
          {action.isSuccess && (
            <>
              <Check className="size-3.5" aria-hidden /> Saved
            </>
          )}
        </span>
      </div>
    </form>
  );
}

export const textIn = (fields: FormData, name: string): string => String(fields.get(name) ?? '').trim();

export const numberIn = (fields: FormData, name: string): number | null =>
  textIn(fields, name) === '' ? null : Number(textIn(fields, name));
