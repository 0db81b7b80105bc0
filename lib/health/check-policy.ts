import satisfies from 'semver/functions/satisfies.js';
import { canonicalModel } from '@/lib/pricing/models';
import type { FindingCode } from './finding';
import { matchesGlob, mayMatchFrom } from './glob';
import type { Policy } from './policy';
import { isUsable, prefixOf } from './servers';
import { type DetectedFault, found, type SeenInit, type Setup, stateOf } from './setup';

/** `init` lists as `Task` the tool that is called as `Agent`. */
export const matchesTool = (glob: string, tool: string): boolean =>
  matchesGlob(glob, tool) || (tool === 'Task' && glob === 'Agent');

/** A field that `init` omits does not break the policy. */
function checkAllowed(init: SeenInit, policy: Policy): DetectedFault[] {
  const { permissionMode, model, keySource, version } = init;
  const unlessIn = (
    code: FindingCode,
    allowed: string[] = [],
    ...[subject, ...others]: (string | undefined)[]
  ): DetectedFault[] => {
    const isAllowed = allowed.some((glob) => [subject, ...others].some((name) => matchesGlob(glob, name ?? '')));
    return subject && allowed.length > 0 && !isAllowed
      ? [found({ code, subject, expected: allowed.join(', ') }, init)]
      : [];
  };
  const isOffVersion = version && policy.version && !satisfies(version, policy.version, { includePrerelease: true });
  return [
    ...unlessIn('mode_forbidden', policy.permissionModes, permissionMode),
    ...unlessIn('model_forbidden', policy.models, model && canonicalModel(model), model),
    ...unlessIn('key_source_forbidden', policy.keySources, keySource),
    ...(isOffVersion ? [found({ code: 'version_forbidden', subject: version, expected: policy.version }, init)] : []),
    ...init.tools
      .filter((tool) => policy.forbiddenTools?.some((glob) => matchesTool(glob, tool)))
      .map((subject) => found({ code: 'tool_forbidden', subject }, init)),
  ];
}

/**
 * One usable server meets a glob. Otherwise the findings name the servers that match, so that each joins the alert for
 * its own failure.
 */
function checkRequiredServer({ latest, servers }: Setup, glob: string): DetectedFault[] {
  const matching = servers.filter(({ name }) => matchesGlob(glob, name));
  if (matching.length === 0) return [found({ code: 'server_required', subject: glob }, latest)];
  if (matching.some(({ state }) => isUsable(state))) return [];
  return matching.map((server) => found({ code: 'server_required', subject: server.name }, server));
}

/** A pending server and its tools count as present. A failed one also gets a finding for its failure. */
function checkRequired(setup: Setup, { requiredServers = [], requiredTools = [] }: Policy): DetectedFault[] {
  const { latest } = setup;
  const startingLate = latest.mcpServers.flatMap(({ name, status }) =>
    status !== 'connected' && isUsable(stateOf(setup, name)) ? name : [],
  );
  return [
    ...requiredServers.flatMap((glob) => checkRequiredServer(setup, glob)),
    ...requiredTools
      .filter(
        (glob) =>
          !latest.tools.some((tool) => matchesTool(glob, tool)) &&
          !startingLate.some((server) => mayMatchFrom(glob, prefixOf(server))),
      )
      .map((subject) => found({ code: 'tool_required', subject }, latest)),
  ];
}

/** Something forbidden counts in any turn. Something required is checked only in the latest, as it may start late. */
export function checkPolicy(setup: Setup, policy: Policy): DetectedFault[] {
  return [
    ...(setup.isPartial ? [] : checkRequired(setup, policy)),
    ...setup.inits.flatMap((init) => checkAllowed(init, policy)),
  ];
}
