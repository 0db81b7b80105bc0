import { formatDuration, formatPercent } from '@/lib/base/format';
import { windowLabel } from '@/lib/sessions/status/describe';
import { defineRule } from '../rule';
import { percent } from '../thresholds';
import { rateLimited } from './rate-limited';
import { atTime } from './shared/status-evidence';
import { liveWindows, ofWindow } from './shared/usage-window';

export const quota = defineRule({
  kind: 'quota',
  label: 'Quota',
  firesWhen: 'A usage window is nearly used up.',
  severity: 'warning',
  thresholds: { percent: percent('Share of the window', 90) },
  lifecycle: { supersededBy: ['rate_limited'] },

  checksAfterHistory: true,
  checkSession: ({ state, configOf }, config) =>
    liveWindows(state).flatMap((window) => {
      const { name, resetsAt, utilization = 0, blocked } = window;
      if ((blocked && configOf(rateLimited).enabled) || utilization < config.percent / 100) return [];
      return ofWindow(window, { code: 'quota', window: name, resetsAt, utilization });
    }),

  // A window that any session has already hit needs no warning that it soon will be.
  async filter(conditions) {
    const hit = new Set(conditions.flatMap(({ kind, cause }) => (kind === 'rate_limited' ? cause : [])));
    return conditions.filter(({ kind, cause }) => kind !== 'quota' || !hit.has(cause));
  },

  describe({ window, resetsAt, utilization }, { now }) {
    const reset = resetsAt === undefined ? '' : `; it resets in ${formatDuration(resetsAt - now)}`;
    return `${formatPercent(utilization)} of the ${windowLabel(window)} is used${reset}${atTime(resetsAt)}`;
  },
  advise: () => 'Put off the jobs that can wait until the reset.',
});
