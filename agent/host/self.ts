import fs from 'node:fs';
import path from 'node:path';
import { shellQuote } from '@/lib/wire/shell';

/** Returns the real path of the script that Node is running. */
export const ownScript = (): string => fs.realpathSync(process.argv[1] ?? '');

/**
 * Returns a path of Node that can be stored. Homebrew deletes the folder of each version when it upgrades, and keeps a
 * link to the current one in `opt`.
 */
export function lastingNodePath(execPath = process.execPath): string {
  const linked = execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\/bin\/node$/, '/opt/$1/bin/node');
  return fs.existsSync(linked) ? linked : execPath;
}

function isLinkedFrom(script: string, folder: string): boolean {
  try {
    return fs.realpathSync(path.join(folder, 'runvigil')) === script;
  } catch {
    return false;
  }
}

/** Returns the command, ready to paste, that runs this installation from another terminal on the same machine. */
export function ownCommand(env: Record<string, string | undefined>, script = ownScript()): string {
  // npm puts its own folders on the PATH only while it runs a script.
  const folders = (env.PATH ?? '').split(path.delimiter).filter((folder) => !folder.includes('node_modules'));
  const command = folders.some((folder) => isLinkedFrom(script, folder)) ? 'runvigil' : `node ${shellQuote(script)}`;
  return env.RUNVIGIL_HOME ? `RUNVIGIL_HOME=${shellQuote(path.resolve(env.RUNVIGIL_HOME))} ${command}` : command;
}

/** Replaces each `runvigil …` in a message with the command as it must be typed on this machine. */
export const withOwnCommand = (message: string): string =>
  message.replaceAll('`runvigil ', () => `\`${ownCommand(process.env)} `);
