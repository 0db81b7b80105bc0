import type { Metadata } from 'next';
import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { canAnAdminSignIn } from '@/lib/access/users';
import { returnPathOf } from '@/lib/auth/return-path';
import { describeSignInError } from '@/lib/auth/sign-in-errors';
import { ssoPath } from '@/lib/base/paths';
import { identify } from '@/lib/http/identify';
import { getRuntime, type ServerConfig } from '@/lib/server/runtime';
import { AuthLayout } from '../_ui/auth-layout';
import { Command } from '../_ui/command';
import { ButtonAnchor } from '../_ui/controls';
import { TextField } from '../_ui/form';
import { Notice } from '../_ui/notice';
import { PasswordField } from '../_ui/password-field';
import { SignInForm } from '../_ui/sign-in-form';
import { Renew } from './renew';

export const metadata: Metadata = { title: 'Sign in' };

function LinkAdvice({ config: { command, isLocalOnly, isDemo } }: { config: ServerConfig }): ReactNode {
  return (
    <>
      <p className="text-soft">
        The first admin signs in with a link. For a new one, run this on the server’s machine:
      </p>
      {/* The full command shows the installation’s path, which strangers on the network should not see. */}
      <Command>{`${isLocalOnly ? command : 'runvigil'} link${isDemo ? ' --demo' : ''}`}</Command>
      <hr />
    </>
  );
}

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<{ error?: string; next?: string }>;
}): Promise<ReactNode> {
  const requestHeaders = await headers();
  const runtime = getRuntime();
  const { error, next: given } = await searchParams;
  const next = returnPathOf(given);
  if ((await identify(runtime, requestHeaders))?.signIn) redirect(next);
  const { db, config, signIn, sso } = runtime;

  if (sso && error === undefined && signIn.shouldRenew(requestHeaders)) {
    return (
      <AuthLayout title="Sign in">
        <Renew href={ssoPath(next)} />
      </AuthLayout>
    );
  }

  return (
    <AuthLayout title="Sign in">
      {error !== undefined && <Notice tone="caution">{describeSignInError(String(error))}</Notice>}
      {!(await canAnAdminSignIn(db)) && <LinkAdvice config={config} />}
      {sso && <ButtonAnchor href={ssoPath(next)}>Use single sign-on</ButtonAnchor>}
      {/* Going through the provider once more, while signed in, links the identity to the user. */}
      <SignInForm path="/sign-in" submit="Sign in" next={error === 'has_password' ? ssoPath(next) : next}>
        <TextField type="email" label="Email address" name="email" autoComplete="username" required />
        <PasswordField label="Password" name="password" />
      </SignInForm>
      <p className="text-faint text-small">
        If you have lost your password, an admin can give you a link. A locked-out admin runs{' '}
        <code>runvigil user recover EMAIL</code> on the server’s machine.
      </p>
    </AuthLayout>
  );
}
