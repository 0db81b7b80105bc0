import { SECOND } from '@/lib/base/time';
import { currentWork } from '@/lib/sessions/fold/state';
import { isUnattended } from '@/lib/sessions/status/derive';
import { describeReason } from '@/lib/sessions/status/describe';
import { defineRule } from '../rule';
import { seconds } from '../thresholds';

export const waiting = defineRule({
  kind: 'waiting',
  label: 'Waiting',
  firesWhen: 'A session waits for a person. An interactive one is sent only to that person’s own channels.',
  severity: 'warning',
  thresholds: {
    afterSeconds: seconds('An unattended session has waited for', 60, 0),
    interactiveAfterSeconds: seconds('An interactive session has waited for', 300, 0),
  },
  lifecycle: { spansEvents: true, endsWithRun: true },

  checksInteractive: true,
  checksAfterHistory: true,
  checkSession({ id, state, derived: { reason, openWaits } }, config) {
    if (reason?.code !== 'waiting') return [];
    // A request at the end of an old log is history, unless a hook or the session file shows that it is still open.
    if (currentWork(state).isHistory && !openWaits?.some(({ observerId }) => observerId)) return [];
    // The process that asks decides, because a person can resume a session that began unattended.
    const asker = openWaits?.find((wait) => wait.isUnattended !== undefined);
    const isInteractive = !(asker?.isUnattended ?? isUnattended(state));
    const dueAt = reason.since + (isInteractive ? config.interactiveAfterSeconds : config.afterSeconds) * SECOND;
    // It names no event, so its link opens the request at the top of the page and its text holds no content.
    return [
      { cause: `session ${id}`, evidence: { code: 'waiting', reason, isInteractive }, since: reason.since, dueAt },
    ];
  },
  isPersonal: ({ isInteractive }) => isInteractive,

  describe: ({ reason }, { now }) => describeReason(reason, now),
  advise: () => 'Open the session, and answer its request there or on its host.',
});
