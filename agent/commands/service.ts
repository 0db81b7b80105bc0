import fs from 'node:fs';
import path from 'node:path';
import type { AgentOptions } from '../agent';
import { UserError, warn } from '../errors';
import { findConnection } from '../host/connection';
import { type Env, homeOf, userHomeOf, writePrivately } from '../host/home';
import { loadPatterns } from '../host/patterns';
import { lastingNodePath, ownScript } from '../host/self';
import { launchdUnit, systemdUnit } from '../host/units';

export interface ServiceOptions extends AgentOptions {
  manager?: 'systemd' | 'launchd';
}

/**
 * A service gets none of the shell's variables, so these are copied into its unit. The token is left out, because
 * `login` stores it.
 */
const INHERITED =
  /^(?:CLAUDE_CONFIG_DIR|NODE_EXTRA_CA_CERTS|RUNVIGIL_HOST_NAME|RUNVIGIL_SPOOL_MB|(?:HTTPS?|NO)_PROXY)$/i;

function flagsOf({ project, content, label = {}, redact = [] }: AgentOptions): string[] {
  return [
    ...(project ? [`--project=${project}`] : []),
    ...(content ? [`--content=${content}`] : []),
    ...Object.entries(label).map(([key, value]) => `--label=${key}=${value}`),
    ...redact.map((pattern) => `--redact=${pattern}`),
  ];
}

/** Writes a systemd or launchd unit that keeps `watch` running. */
export async function service(paths: string[], options: ServiceOptions, env: Env): Promise<void> {
  if (!options.manager && process.platform === 'win32')
    throw new UserError('There is no unit for Windows. Start `runvigil watch` from the Task Scheduler.');
  const home = homeOf(env);
  loadPatterns(home, options.redact ?? []);
  try {
    findConnection(home, {});
  } catch {
    throw new UserError('A service needs a stored address and token. Run `runvigil login` first.');
  }

  const inherited = Object.entries(env).flatMap(([name, value]) =>
    value && INHERITED.test(name) ? [[name, value]] : [],
  );
  const isLaunchd = options.manager ? options.manager === 'launchd' : process.platform === 'darwin';
  const unit = (isLaunchd ? launchdUnit : systemdUnit)({
    command: [
      lastingNodePath(),
      ownScript(),
      'watch',
      ...flagsOf(options),
      ...paths.map((given) => path.resolve(given)),
    ],
    variables: { RUNVIGIL_HOME: home, ...Object.fromEntries(inherited) },
    userHome: userHomeOf(env),
    configHome: env.XDG_CONFIG_HOME,
  });
  if (options.dryRun) return void process.stdout.write(unit.text);
  if (fs.existsSync(unit.file) && fs.readFileSync(unit.file, 'utf8') !== unit.text)
    warn('This replaces the service that was set up before. To follow several paths, name them all in one command.');
  await writePrivately(unit.file, unit.text);
  console.log(
    `Wrote ${unit.file}. Start it, now and at every boot, with:\n${unit.start.map((line) => `  ${line}`).join('\n')}`,
  );
}
