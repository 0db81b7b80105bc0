import { defineRule } from '../rule';
import { closeAfterSeconds } from '../thresholds';
import { badEnd } from './shared/bad-end';
import { adviseOnStatus, describeStatus } from './shared/status-evidence';

export const lost = defineRule({
  kind: 'lost',
  label: 'Lost',
  firesWhen: 'A run ends with no result.',
  severity: 'warning',
  thresholds: { closeAfterSeconds },

  checkSession: (session, config) => badEnd('lost', session, config),

  describe: describeStatus,
  advise: adviseOnStatus,
});
