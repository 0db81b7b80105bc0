import { SECOND } from '@/lib/base/time';
import { toolLabel } from '@/lib/sessions/status/describe';
import { defineRule } from '../rule';

/** A loop that was over before its events arrived lasts this long, so that it outlives a channel's default group wait. */
const SHORTEST_LOOP_MS = 20 * SECOND;

export const looping = defineRule({
  kind: 'looping',
  label: 'Looping',
  firesWhen: 'The same call, with the same input, fails again and again.',
  severity: 'warning',
  thresholds: { calls: { label: 'Failures in a row', unit: 'calls', default: 5, min: 2, max: 1000 } },
  lifecycle: { spansEvents: true, endsWithRun: true },

  checkSession({ id, state, derived }, { calls }) {
    const streak = state.symptoms.streaks.find(({ count }) => count >= calls);
    if (!streak) return [];
    const { tool, callId, count, since, eventKey, isOver } = streak;
    const lastsMs = isOver || !derived.live ? SHORTEST_LOOP_MS : undefined;
    return [{ cause: `session ${id}`, evidence: { code: 'loop', tool, callId, count }, since, eventKey, lastsMs }];
  },

  describe: (loop, { detail }) =>
    `${toolLabel(loop, detail)} has failed ${loop.count} times in a row with the same input`,
  advise: () => 'Read the call’s error. Every further try is paid for, so stop the run if it cannot get past it.',
});
