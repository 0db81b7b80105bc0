'use client';

import clsx from 'clsx';
import { Check } from 'lucide-react';
import {
  type ComponentProps,
  createContext,
  type ReactNode,
  useContext,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { ApiError } from '../_data/api';
import { asSentence } from '../_data/failure-text';
import { Button, CONTROL, isRepeatedClick, Select } from './controls';
import { Notice } from './notice';

const FormError = createContext<Error | null>(null);

function useFieldError(name: string | undefined): string | undefined {
  const error = useContext(FormError);
  const issues = error instanceof ApiError ? error.fields : [];
  const issue = issues.find(({ field }) => field === name || field.startsWith(`${name}.`));
  return issue && asSentence(`This ${issue.message}`);
}

interface FieldProps {
  label: string;
  /** The field's name in the API. If the server refuses its value, the reason is shown below the control. */
  name?: string;
  hint?: ReactNode;
  className?: string;
  /** Gets the attributes that tie the control to its label, and to its hint or error. */
  children(attributes: { id: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }): ReactNode;
}

export function Field({ label, name, hint, className, children }: FieldProps): ReactNode {
  const id = useId();
  const error = useFieldError(name);
  const noteId = error || hint ? `${id}-note` : undefined;
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1', className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, 'aria-describedby': noteId, 'aria-invalid': error ? true : undefined })}
      {error && (
        <p id={noteId} role="alert" className="wrap-anywhere text-bad text-small">
          {error}
        </p>
      )}
      {hint && !error && (
        <p id={noteId} className="text-faint text-small">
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
    <Field label={label} name={props.name} hint={hint} className={className}>
      {(attributes) => (
        <input type="text" {...attributes} {...props} className={clsx(CONTROL, 'w-full placeholder:text-faint')} />
      )}
    </Field>
  );
}

export function SelectField({
  label,
  name,
  hint,
  ...props
}: ComponentProps<typeof Select> & Pick<FieldProps, 'name' | 'hint'>): ReactNode {
  return (
    <Field label={label} name={name} hint={hint}>
      {(attributes) => <Select {...attributes} label={label} {...props} />}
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
  /** The form cannot be submitted, but its fields can still be edited. */
  disabled?: boolean;
  /** This is shown beside the submit button. */
  more?: ReactNode;
  onSubmit(fields: FormData): void;
  children: ReactNode;
}

/** Uses `onSubmit` because React's `action` would clear the fields even when the server refuses them. */
export function Form({ action, submit, disabled, more, onSubmit, children }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const [isErrorAtField, setIsErrorAtField] = useState(false);
  const [isEdited, setIsEdited] = useState(false);
  useLayoutEffect(() => {
    const invalid = action.error && form.current?.querySelector<HTMLElement>('[aria-invalid=true]');
    setIsErrorAtField(Boolean(invalid));
    invalid?.focus();
  }, [action.error]);

  return (
    <form
      ref={form}
      // If the form is submitted before its script loads, a GET would put the password in the URL.
      method="post"
      className="flex flex-col gap-4"
      onChange={() => setIsEdited(true)}
      onSubmit={(event) => {
        event.preventDefault();
        if (disabled || action.isPending) return;
        setIsEdited(false);
        onSubmit(new FormData(event.currentTarget));
      }}
    >
      <FormError value={action.error}>{children}</FormError>
      {!isErrorAtField && <Failure error={action.error} />}
      <div className="flex flex-wrap items-center gap-2">
        <Button
          type="submit"
          primary
          disabled={disabled || action.isPending}
          onClick={(event) => isRepeatedClick(event) && event.preventDefault()}
        >
          {submit}
        </Button>
        {more}
        <span role="status" className="flex items-center gap-1 text-good">
          {action.isSuccess && !isEdited && (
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
