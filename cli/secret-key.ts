// Finds the keys for channels' secrets, which are kept outside the database and its backups.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '@/agent/errors';
import { randomId, writePrivately } from '@/agent/host/home';
import { randomSecret } from '@/lib/access/tokens';
import type { Log } from '@/lib/base/log';
import { deriveKey, type Keyring } from '@/lib/channels/encryption';
import type { ServerOptions } from './config';

const keyFileIn = (home: string): string => path.join(home, 'secret.key');

/** A link cannot replace a file, so of two servers that start at once, both end up with the same key. */
async function createKeyFile(file: string): Promise<void> {
  const draft = `${file}.${randomId()}.draft`;
  await writePrivately(draft, `${randomSecret()}\n`);
  try {
    fs.linkSync(draft, file);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  } finally {
    fs.rmSync(draft);
  }
}

/** A home that cannot be used does not stop the server, which needs nothing else from it. */
async function keyFromFile(file: string, mayCreate: boolean, log: Log): Promise<Buffer | undefined> {
  try {
    if (!fs.existsSync(file)) {
      if (!mayCreate) return undefined;
      await createKeyFile(file);
    }
    const text = fs.readFileSync(file, 'utf8').trim();
    if (text === '') throw new Error('The file is empty.');
    return deriveKey(text);
  } catch (error) {
    log.failure(`Loading the key in ${file}`, error);
    return undefined;
  }
}

/**
 * `givenKeys` are those of RUNVIGIL_SECRET_KEY. Without any, the embedded database uses a key file in the home. On
 * Postgres that file only decrypts, because other servers, or the container that replaces this one, would not have it.
 */
export async function loadKeyring(
  givenKeys: string[],
  home: string,
  { databaseUrl, isDemo }: Pick<ServerOptions, 'databaseUrl' | 'isDemo'>,
  log: Log,
): Promise<Keyring> {
  if (isDemo) return { current: deriveKey(randomSecret()), older: [] };
  const [current, ...older] = givenKeys.map(deriveKey);
  const usesFile = !current && !databaseUrl;
  const fileKey = await keyFromFile(keyFileIn(home), usesFile, log);
  return usesFile ? { current: fileKey, older } : { current, older: fileKey ? [...older, fileKey] : older };
}
