import { serverNamedIn } from '@/lib/health/servers';
import { currentWork } from '@/lib/sessions/fold/state';
import type { Reason } from '@/lib/sessions/status/reason';
import { defineRule, type SessionInput } from '../rule';
import { seconds } from '../thresholds';
import { adviseOnStatus, describeStatus, statusEvidence } from './shared/status-evidence';

function causeOf(reason: Reason, { id, hostId }: SessionInput): string {
  const server = reason.code === 'tool_overdue' ? serverNamedIn(reason.tool) : undefined;
  if (server !== undefined) return `server ${server}`;
  if (reason.code !== 'silent' || reason.who === 'subagent') return `session ${id}`;
  return reason.who === 'model' ? 'model' : `start ${hostId}`;
}

export const stuck = defineRule({
  kind: 'stuck',
  label: 'Stuck',
  firesWhen: 'A deadline passed with no progress. The thresholds also decide the status.',
  severity: 'critical',
  thresholds: {
    // The CLI retries a silent response by itself at five minutes.
    modelSilenceSeconds: seconds('Silence of the model, or at the start', 360),
    subagentSilenceSeconds: seconds('Silence of a subagent', 600),
    bashTimeoutSeconds: seconds('Timeout of a Bash call that names none', 120),
    graceSeconds: seconds('Grace on top of a call’s timeout', 60, 0),
    mcpCallSeconds: seconds('An MCP call', 300),
    otherCallSeconds: seconds('Any other call', 600),
  },
  lifecycle: { groupsOnlyAtStart: true, endsWithRun: true },

  checkSession(session) {
    const { status, reason, detailKey } = session.derived;
    if (status !== 'stuck' || !reason || !('since' in reason)) return [];
    const eventKey = detailKey ?? currentWork(session.state).lastKey;
    return [{ cause: causeOf(reason, session), evidence: statusEvidence(reason), since: reason.since, eventKey }];
  },

  describe: describeStatus,
  advise: adviseOnStatus,
});
