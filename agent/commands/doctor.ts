import type { Diagnosis } from '../doctor/diagnosis';
import { checkHook } from '../doctor/hook';
import { checkPath, checkPatterns, checkSpool } from '../doctor/local';
import { checkServer } from '../doctor/server';
import { messageOf } from '../errors';
import { findConnection } from '../host/connection';
import { type Env, homeOf, transcriptsFolder } from '../host/home';
import { identifyHost } from '../host/identity';
import { withOwnCommand } from '../host/self';

async function checkConnection(home: string, env: Env): Promise<Diagnosis[]> {
  try {
    return await checkServer(findConnection(home, env), identifyHost(home, env).host);
  } catch (error) {
    return [{ subject: 'address', state: 'fault', found: messageOf(error) }];
  }
}

/** Runs every check and prints the results. Returns true if none of them failed. */
export async function doctor(paths: string[], env: Env): Promise<boolean> {
  const home = homeOf(env);
  const diagnoses = [
    ...(await checkConnection(home, env)),
    await checkSpool(home, env),
    ...(paths.length > 0
      ? paths.map((given) => checkPath(given, home, false))
      : [checkPath(transcriptsFolder(env), home, true)]),
    checkPatterns(home),
    checkHook(env),
  ];
  for (const { state, subject, found, fix } of diagnoses) {
    console.log(`${(state === 'fault' ? 'FAULT' : state).padEnd(6)}${subject.padEnd(11)}${withOwnCommand(found)}`);
    if (fix) console.log(`${' '.repeat(17)}${withOwnCommand(fix)}`);
  }
  return diagnoses.every(({ state }) => state !== 'fault');
}
