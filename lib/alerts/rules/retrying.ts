import { SECOND } from '@/lib/base/time';
import { currentWork } from '@/lib/sessions/fold/state';
import { isCaughtUp } from '@/lib/sessions/status/derive';
import { defineRule } from '../rule';
import { seconds } from '../thresholds';
import { causeOfRetries, isPermanent } from './shared/api-error';
import { adviseOnStatus, describeStatus, statusEvidence } from './shared/status-evidence';

const CATCH_UP_MS = 10 * SECOND;

export const retrying = defineRule({
  kind: 'retrying',
  label: 'Retrying',
  firesWhen: 'The API is retried without success; at once for authentication and billing.',
  severity: 'warning',
  thresholds: { afterSeconds: seconds('Retries without a break for', 60, 0) },
  lifecycle: { endsWithRun: true, supersededBy: ['stuck', 'rate_limited'] },

  checkSession({ state, derived: { reason }, source, now }, { afterSeconds }) {
    const { retry } = currentWork(state);
    if (!retry || reason?.code !== 'retry') return [];
    const dueAt = retry.since + (isPermanent(retry) ? 0 : afterSeconds * SECOND);
    return [
      {
        cause: causeOfRetries(retry),
        evidence: statusEvidence(reason),
        since: retry.since,
        eventKey: retry.key,
        // Events that the agent has not delivered yet may show that the retries succeeded.
        dueAt: isCaughtUp(source, now) ? dueAt : Math.max(dueAt, now + CATCH_UP_MS),
      },
    ];
  },

  describe: describeStatus,
  advise: adviseOnStatus,
});
