// Finds the agent's home folder, and reads and writes the files in it.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { codeOf, messageOf, UserError } from '../errors';

export type Env = Record<string, string | undefined>;

export const userHomeOf = (env: Env): string => env.HOME || os.homedir();

export const homeOf = (env: Env): string => path.resolve(env.RUNVIGIL_HOME || path.join(userHomeOf(env), '.runvigil'));

export const claudeFolder = (env: Env): string => env.CLAUDE_CONFIG_DIR || path.join(userHomeOf(env), '.claude');

export const transcriptsFolder = (env: Env): string => path.join(claudeFolder(env), 'projects');

export const randomId = (): string => randomBytes(12).toString('hex');

/**
 * Writes an owner-only file atomically, so that a reader, even after a crash, finds either the old content or the new.
 */
export async function writePrivately(file: string, text: string, { durable = true } = {}): Promise<void> {
  await fs.promises.mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  const tempFile = `${file}.${randomId()}.draft`;
  try {
    await fs.promises.writeFile(tempFile, text, { mode: 0o600, flush: durable });
    await fs.promises.rename(tempFile, file);
  } catch (error) {
    await fs.promises.rm(tempFile, { force: true }).catch(() => undefined);
    throw error;
  }
}

/** Reads a JSON file that has a `version`. Returns undefined if it is missing, and throws if a newer agent wrote it. */
export function readVersioned<Value extends { version: number }>(
  file: string,
  newestVersion: number,
): Value | undefined {
  let value: Value;
  try {
    value = JSON.parse(fs.readFileSync(file, 'utf8')) as Value;
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    // A syntax error's own message quotes the file, which may hold a token.
    throw new UserError(
      `Cannot read ${file}: ${error instanceof SyntaxError ? 'it is not valid JSON' : messageOf(error)}.`,
    );
  }
  if (typeof value?.version !== 'number') throw new UserError(`Cannot read ${file}: it has no version.`);
  if (value.version > newestVersion)
    throw new UserError(`${file} was written by a newer Runvigil. Upgrade this agent.`);
  return value;
}
