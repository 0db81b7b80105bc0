import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { AuthLayout } from '@/app/_ui/auth-layout';
import { ButtonAnchor, TextLink } from '@/app/_ui/controls';
import { TextField } from '@/app/_ui/form';
import { Notice } from '@/app/_ui/notice';
import { PasswordField } from '@/app/_ui/password-field';
import { ROLE_DESCRIPTIONS } from '@/app/_ui/roles';
import { SignInForm } from '@/app/_ui/sign-in-form';
import { countInvitationsBy, findInvitation, invitationNotFound } from '@/lib/access/invitations';
import { activeUserIdOf } from '@/lib/access/users';
import { plural } from '@/lib/base/format';
import { ssoPath } from '@/lib/base/paths';
import { getRuntime } from '@/lib/server/runtime';

export const metadata: Metadata = { title: 'Join' };

export default async function JoinPage({ params }: { params: Promise<{ token: string }> }): Promise<ReactNode> {
  const { token } = await params;
  const { db, sso, now } = getRuntime();
  const invitation = await findInvitation(db, token, now());
  if (!invitation) {
    return (
      <AuthLayout title="Join">
        <Notice tone="caution">{invitationNotFound().message}</Notice>
        <TextLink href="/sign-in">Sign in</TextLink>
      </AuthLayout>
    );
  }
  const { email, name, role } = invitation;
  const userId = await activeUserIdOf(db, email);
  const ownInvitations = userId ? await countInvitationsBy(db, { id: userId, email }, now()) : 0;
  return (
    <AuthLayout title={name === null ? 'Join your team' : 'Choose a new password'}>
      {sso && (
        <ButtonAnchor href={ssoPath()}>
          {name === null ? 'Join by single sign-on' : 'Use single sign-on instead'}
        </ButtonAnchor>
      )}
      {ownInvitations > 0 && (
        <Notice tone="caution">
          A reset withdraws the {plural(ownInvitations, 'open invitation')} that you made for others, in case someone
          else knew your password.
        </Notice>
      )}
      <SignInForm path="/join" submit={name === null ? 'Join' : 'Save and sign in'}>
        <input type="hidden" name="token" value={token} />
        <TextField
          label="Email address"
          autoComplete="username"
          value={email}
          readOnly
          hint={`${ROLE_DESCRIPTIONS[role].label}. ${ROLE_DESCRIPTIONS[role].may}`}
        />
        <TextField
          label="Your name"
          name="name"
          autoComplete="name"
          defaultValue={name ?? ''}
          maxLength={100}
          required
        />
        <PasswordField label="Password" name="password" isNew />
      </SignInForm>
    </AuthLayout>
  );
}
