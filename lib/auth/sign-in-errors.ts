/** The sign-in page gets one of these codes in its URL when a link or single sign-on fails. */
const MESSAGES = {
  expired: 'That link has been used, or is more than a day old.',
  other_domain: 'Your address is not in a domain that may sign in here.',
  unverified: 'Your provider has not verified your address.',
  removed: 'Your account here was removed. An admin can invite you again.',
  unreachable: 'The server cannot reach the sign-on provider.',
};

export type SignInErrorCode = keyof typeof MESSAGES;

/** Anyone can put text in the URL, so an unknown code is shown only if it looks like a code. */
export function describeSignInError(code: string): string {
  if (Object.hasOwn(MESSAGES, code)) return MESSAGES[code as SignInErrorCode];
  return `Single sign-on failed${/^[a-z_]{1,40}$/i.test(code) ? ` (${code})` : ''}. Try again.`;
}

export const signInPathFor = (code: SignInErrorCode): string => `/sign-in?error=${code}`;
