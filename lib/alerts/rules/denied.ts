import { SECOND } from '@/lib/base/time';
import { defineRule } from '../rule';
import { closeAfterSeconds } from '../thresholds';

export const denied = defineRule({
  kind: 'denied',
  label: 'Denied',
  firesWhen: 'A turn ends green although a permission was denied, and not by a hook.',
  severity: 'warning',
  thresholds: { closeAfterSeconds },

  checksAfterHistory: true,
  checkSession({ state }, config) {
    if (!state.symptoms.denial) return [];
    const { tools, at, eventKey } = state.symptoms.denial;
    const lastsMs = config.closeAfterSeconds * SECOND;
    return [{ cause: 'denied', isByProject: true, evidence: { code: 'denied', tools }, since: at, eventKey, lastsMs }];
  },

  describe: ({ tools }) => `A turn ended as a success although permission was denied for ${tools.join(', ')}`,
  advise: () => 'Check that the work was done. If it needs the tool, grant it with `--allowedTools`.',
});
