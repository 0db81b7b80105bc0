import { defineRule } from '../rule';
import { closeAfterSeconds } from '../thresholds';
import { badEnd, followsRetries } from './shared/bad-end';
import { adviseOnStatus, describeStatus } from './shared/status-evidence';

export const failed = defineRule({
  kind: 'failed',
  label: 'Failed',
  firesWhen: 'An unattended run or turn ends in an error.',
  severity: 'warning',
  thresholds: { closeAfterSeconds },
  lifecycle: { staysWhileResumed: true },

  checkSession: (session, config) => badEnd('failed', session, config),

  resultsFrom: ({ reason }) => (followsRetries(reason) ? 'retrying' : undefined),

  // A usage limit has an alert of its own, unless it had already reset when the server heard of it.
  isCoveredBy: ({ reason }, other) =>
    reason.code === 'usage_limit' && other.kind === 'rate_limited' && other.raisedAt < (other.until ?? 0),

  describe: describeStatus,
  advise: adviseOnStatus,
});
