import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { HostReport } from '@/lib/wire/batch';
import { storableName } from '@/lib/wire/text';
import { VERSION } from '@/lib/wire/version';
import { detectCi } from './ci';
import { type Env, randomId, readVersioned } from './home';

interface Identity {
  version: 1;
  id: string;
  hashKey: string;
}

export const stableId = (...parts: (string | Buffer)[]): string =>
  parts
    .reduce((hash, part) => hash.update(part).update('\0'), createHash('sha256'))
    .digest('hex')
    .slice(0, 24);

/** Linking fails if the name exists, so of several agents that start at once, one wins and the rest read its file. */
function create(file: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const tempFile = `${file}.${randomId()}`;
  try {
    fs.writeFileSync(tempFile, JSON.stringify({ version: 1, id: randomId(), hashKey: randomId() }), {
      mode: 0o600,
      flush: true,
    });
    fs.linkSync(tempFile, file);
  } catch {
    // Another agent won the race, or the disk is full. The caller finds out which when it reads the file.
  } finally {
    fs.rmSync(tempFile, { force: true });
  }
}

function loadIdentity(home: string): Identity {
  const file = path.join(home, 'host.json');
  try {
    if (!fs.existsSync(file)) create(file);
    const identity = readVersioned<Identity>(file, 1);
    if (identity?.id && identity.hashKey) return identity;
  } catch {
    // A host that cannot store an id still reports, with an id derived from its name.
  }
  return { version: 1, id: stableId(os.hostname(), home), hashKey: randomId() };
}

export function identifyHost(home: string, env: Env): { host: HostReport; hashKey: string } {
  const { id, hashKey } = loadIdentity(home);
  const ci = detectCi(env);
  const name = storableName(env.RUNVIGIL_HOST_NAME || ci?.pipeline || os.hostname() || 'unnamed');
  return {
    host: { id: ci ? stableId('ci', name) : id, name, agentVersion: VERSION, ephemeral: ci !== undefined },
    hashKey,
  };
}

export function userOf(env: Env): string | undefined {
  try {
    return storableName(detectCi(env)?.user || os.userInfo().username) || undefined;
  } catch {
    // A container can run under a user id that has no name.
    return undefined;
  }
}
