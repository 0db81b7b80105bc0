/** The sign-in page gets one of these codes in its URL when a link or single sign-on fails. */
const MESSAGES = {
  expired: 'That link has been used, or is more than a day old.',
  unknown_state: 'That sign-on took too long, or was begun in another browser. Try again.',
  access_denied: 'Your provider did not let you in. Ask its admin to assign you to Runvigil.',
  invalid_client: 'The provider does not accept this server’s client id or secret. Tell an admin.',
  no_email: 'Your provider sent no email address. Ask its admin to add one to your profile.',
  other_domain: 'Your address is not in a domain that may sign in here.',
  other_organization: 'That Google account is not managed by your organisation. Choose your work account.',
  unverified: 'Your provider has not verified your address.',
  too_many_groups:
    'You are in more groups than your provider can send. Ask its admin to send only those of this application.',
  has_password: 'Your address has a password here. Sign in with it once, and single sign-on will work from then on.',
  other_identity: 'Your address belongs to a user who signs on with another account. An admin can reset that user.',
  removed: 'Your account here was removed. An admin can invite you again.',
  unreachable: 'The server cannot reach the sign-on provider.',
};

export type SignInErrorCode = keyof typeof MESSAGES;

/** A single sign-on has failed for a reason that the sign-in page can explain. */
export class SsoError extends Error {
  constructor(
    readonly code: SignInErrorCode | (string & {}),
    options?: ErrorOptions,
  ) {
    super(code, options);
  }
}

/** Anyone can put text in the URL, so an unknown code is shown only if it looks like a code. */
export function describeSignInError(code: string): string {
  if (Object.hasOwn(MESSAGES, code)) return MESSAGES[code as SignInErrorCode];
  return `Single sign-on failed${/^[a-z_]{1,40}$/i.test(code) ? ` (${code})` : ''}. Try again.`;
}
