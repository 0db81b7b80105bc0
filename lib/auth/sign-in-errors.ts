/** Why a link or single sign-on did not let someone in, by the code that the sign-in page is given. */
const FAULTS = {
  expired: 'That link has been used, or is more than a day old.',
  other_domain: 'Your address is not in a domain that may sign in here.',
  unverified: 'Your provider has not verified your address.',
  removed: 'Your account here was removed. An admin can invite you again.',
  unreachable: 'The server cannot reach the sign-on provider.',
};

export type SignInFault = keyof typeof FAULTS;

/** The code comes from the address bar, so no more of it is shown than looks like one. */
export function describeFault(code: string): string {
  if (Object.hasOwn(FAULTS, code)) return FAULTS[code as SignInFault];
  return `Single sign-on failed${/^[a-z_]{1,40}$/i.test(code) ? ` (${code})` : ''}. Try again.`;
}

export const signInPathFor = (fault: SignInFault): string => `/sign-in?error=${fault}`;
