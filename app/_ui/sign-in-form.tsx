'use client';

import { type ReactNode, useState } from 'react';
import { send } from '../_data/api';
import { Form } from './form';

interface SignInFormProps {
  /** The API route that takes the form's fields and signs the user in. */
  path: string;
  submit: string;
  /** The path to go on to. The page must have checked that it is on this site. */
  next?: string;
  children: ReactNode;
}

export function SignInForm({ path, submit, next = '/', children }: SignInFormProps): ReactNode {
  const [action, setAction] = useState({ isPending: false, isSuccess: false, error: null as Error | null });
  const signIn = (fields: FormData): void => {
    setAction({ ...action, isPending: true, error: null });
    send('POST', path, Object.fromEntries(fields)).then(
      () => window.location.replace(next),
      (error: Error) => setAction({ ...action, isPending: false, error }),
    );
  };
  return (
    <Form action={action} submit={submit} onSubmit={signIn}>
      {children}
    </Form>
  );
}
