// Says how much of the CLI's protocol this release knows, so that Health can list the rest.
import { translate } from './messages/translate';

/** The newest release of Claude Code whose output Runvigil was checked against. */
export const CHECKED_CLI_VERSION = '2.1.358';

/**
 * These types are known, but the agent passes them on by name as it does an unknown one. Dropping them instead would
 * change the derived keys of the messages that follow.
 */
const UNREAD_TYPES = new Set([
  // These are in streams.
  'active_goal',
  'auth_status',
  'control_cancel_request',
  'control_request',
  'prompt_suggestion',
  'system/code_change_published',
  'system/control_request_progress',
  'system/elicitation_complete',
  'system/files_persisted',
  'system/memory_recall',
  'system/mirror_error',
  'system/plugin_install',
  'system/ui_invalidate',
  'system/vcs_state_changed',
  'system/worker_shutting_down',
  'tool_use_summary',
  // These are in transcripts.
  'agent-name',
  'attribution-snapshot',
  'bridge-session',
  'content-replacement',
  'declined-call',
  'file-history-delta',
  'fork-context-ref',
  'pr-link',
  'relocated',
  'tag',
  'worktree-state',
]);

/** Takes the `type` or `type/subtype` of an `unknown` event. An older agent may not have known a type that we do. */
export function isKnownType(name: string): boolean {
  const [type = '', subtype] = name.split('/');
  return UNREAD_TYPES.has(name) || translate({ type, subtype })?.meta.kind !== 'unknown';
}
