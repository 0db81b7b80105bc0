// The channel form uses these too, so this file must not import server code.

export const DEFAULT_GROUP_WAIT_SECONDS = 10;
export const DEFAULT_REMIND_AFTER_SECONDS = 4 * 3600;

/** This bounds both the time between reminders and the escalation delay. */
export const MAX_DELAY_SECONDS = 7 * 86_400;

/** Makes a secret in the format of Standard Webhooks. The form calls it too, to show the secret before it is saved. */
export function newSigningSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;
}

/** Whether a channel gets the weekly digest, and whether it then still gets alerts. */
export const DIGEST_MODES = ['off', 'with_alerts', 'only'] as const;
