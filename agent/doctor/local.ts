// These are the checks of `runvigil doctor` that need no server.
import fs from 'node:fs';
import path from 'node:path';
import { formatBytes, plural } from '@/lib/base/format';
import { spoolCapOf } from '../agent';
import { Destination } from '../delivery/destination';
import { isAbandoned } from '../delivery/drain';
import { Spool } from '../delivery/spool';
import { messageOf } from '../errors';
import { statOf } from '../files/stat';
import { listUnder, targetOf } from '../files/targets';
import { type Env, randomId, writePrivately } from '../host/home';
import { loadPatterns } from '../host/patterns';
import type { Diagnosis } from './diagnosis';

export async function checkSpool(home: string, env: Env): Promise<Diagnosis> {
  try {
    const spool = new Spool(home, spoolCapOf(env), 'spool', new Destination(home, env).identify);
    const probe = path.join(spool.folder, `${randomId()}.probe`);
    await writePrivately(probe, 'probe');
    fs.rmSync(probe);
    const found = `${spool.folder} holds ${formatBytes(await spool.measure())} of at most ${formatBytes(spool.capBytes)}.`;
    const refused = new Spool(home, spool.capBytes, 'refused');
    if (refused.list().length > 0) {
      const fix = 'Run `runvigil flush`, which sends them again or says why they are refused.';
      return {
        subject: 'spool',
        state: 'fault',
        found: `${refused.folder} holds events that the server refused.`,
        fix,
      };
    }
    if (!spool.list().some(isAbandoned)) return { subject: 'spool', state: 'ok', found };
    const others = spool.otherServers().join(' and ');
    return {
      subject: 'spool',
      state: spool.bytes > spool.capBytes * 0.75 ? 'fault' : 'note',
      found: others ? `${found} Some of it is for ${others}.` : found,
      fix: 'Deliver it with `runvigil flush`.',
    };
  } catch (error) {
    const fix = 'Free some disk space, or point RUNVIGIL_HOME at a folder that this user may write to.';
    return { subject: 'spool', state: 'fault', found: messageOf(error), fix };
  }
}

export function checkPatterns(home: string): Diagnosis {
  try {
    return {
      subject: 'redaction',
      state: 'ok',
      found: `The built-in patterns, and ${loadPatterns(home, []).length} of your own.`,
    };
  } catch (error) {
    return {
      subject: 'redaction',
      state: 'fault',
      found: messageOf(error),
      fix: 'Correct that line. Until then `run` sends no content.',
    };
  }
}

function isReadable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** A missing default folder is only a note, because a host that uses only `run` need not have one. */
export function checkPath(given: string, home: string, isDefault: boolean): Diagnosis {
  const target = targetOf(given);
  if (!statOf(target.kind === 'glob' ? target.root : given)) {
    const fix = isDefault ? 'Set CLAUDE_CONFIG_DIR if Claude Code keeps its transcripts elsewhere.' : 'Check the path.';
    return { subject: 'paths', state: isDefault ? 'note' : 'fault', found: `${given} does not exist.`, fix };
  }
  const unreadableFolders: string[] = [];
  const files = listUnder(target, home, (folder) => unreadableFolders.push(folder)).files.filter(target.matches);
  const [unreadable] = [...unreadableFolders, ...files.filter((file) => !isReadable(file))];
  return unreadable
    ? {
        subject: 'paths',
        state: 'fault',
        found: `${unreadable} cannot be read.`,
        fix: 'Run the agent as the user who writes these logs.',
      }
    : { subject: 'paths', state: 'ok', found: `${given} has ${plural(files.length, 'readable file')}.` };
}
