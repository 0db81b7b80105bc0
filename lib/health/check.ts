import { compoundKey, mergeBy } from '@/lib/base/collections';
import { checkDrift } from './check-drift';
import { checkPolicy, matchesTool } from './check-policy';
import { checkOf, type Fault, type FindingCode } from './finding';
import type { ServerStatus } from './fold';
import { matchesGlob } from './glob';
import type { Policy } from './policy';
import { type Init, isUsable, type ServerState } from './servers';
import { type DetectedFault, found, type Setup, stateOf } from './setup';

const CODE_OF_STATE: Partial<Record<ServerState, FindingCode>> = {
  failed: 'server_failed',
  misconfigured: 'server_misconfigured',
  closed: 'server_closed',
  pending: 'server_pending',
  needs_auth: 'server_needs_auth',
};

function checkServer(server: ServerStatus): DetectedFault[] {
  const code = server.state === 'connected' && server.wasBroken ? 'server_recovered' : CODE_OF_STATE[server.state];
  return code ? [found({ code, subject: server.name }, server)] : [];
}

const keyOfFault = ({ code, subject }: Fault): string => compoundKey(code, subject);

/** Keeps the latest finding for each code and subject. */
export const distinct = (all: DetectedFault[]): DetectedFault[] => mergeBy(all, keyOfFault, (_earlier, later) => later);

/** Returns every fault and note about a session's setup. */
export function check(setup: Setup, policy: Policy, baseline: Init[]): DetectedFault[] {
  return distinct([
    ...setup.servers.flatMap(checkServer),
    ...setup.latest.pluginErrors.map((subject) => found({ code: 'plugin_failed', subject }, setup.latest)),
    ...checkPolicy(setup, policy),
    ...(setup.isPartial ? [] : checkDrift(setup, baseline)),
  ]);
}

/**
 * Returns the time at which this session showed that another's fault is fixed. For a missing tool or server it must be
 * present again, because a long absence also stops counting as drift.
 */
export function fixedAt(fault: Fault, setup: Setup, own: DetectedFault[]): number | undefined {
  const { code, subject } = fault;
  const { latest } = setup;
  if (code === 'server_required')
    return setup.servers.find(({ name, state }) => matchesGlob(subject, name) && isUsable(state))?.at;
  if (code.startsWith('server_'))
    return setup.servers.find(({ name, state }) => name === subject && state === 'connected')?.at;
  if (own.some((finding) => keyOfFault(finding) === keyOfFault(fault))) return undefined;
  if (code === 'plugin_failed') return latest.plugins.includes(subject.replace(/@.*/, '')) ? latest.at : undefined;
  const isAboutMissingTool = code === 'tool_gone' || code === 'tool_required';
  return !isAboutMissingTool || latest.tools.some((tool) => matchesTool(subject, tool)) ? latest.at : undefined;
}

/** Returns true if the failed server is no longer configured in this session, and no finding says that it is needed. */
export function doesWithout(fault: Fault, setup: Setup, own: DetectedFault[]): boolean {
  return (
    checkOf(fault) === 'mcp' &&
    stateOf(setup, fault.subject) === 'missing' &&
    !own.some(({ subject }) => subject === fault.subject)
  );
}
