import type { ReactNode } from 'react';
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from '@/lib/access/limits';
import { TextField } from './form';

interface PasswordFieldProps {
  label: string;
  name: string;
  isNew?: boolean;
}

export function PasswordField({ label, name, isNew }: PasswordFieldProps): ReactNode {
  return (
    <TextField
      type="password"
      label={label}
      name={name}
      required
      autoComplete={isNew ? 'new-password' : 'current-password'}
      minLength={isNew ? MIN_PASSWORD_LENGTH : undefined}
      maxLength={MAX_PASSWORD_LENGTH}
      hint={isNew && `At least ${MIN_PASSWORD_LENGTH} characters.`}
    />
  );
}
