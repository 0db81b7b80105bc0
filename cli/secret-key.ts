// Finds the keys for channels' secrets, which are kept outside the database and its backups.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '@/agent/errors';
import { randomId, writePrivately } from '@/agent/host/home';
import { randomSecret } from '@/lib/access/tokens';
import type { Log } from '@/lib/base/log';
import { deriveKey, type Keyring } from '@/lib/channels/encryption';
import type { ServerOptions } from './config';

const KEY_FILE = 'secret.key';

/**
 * The key file is in the home. But a data folder that is elsewhere may be the only one that outlasts a container, so it
 * then gets a key file of its own. Returns the file to use, followed by any other that may exist.
 */
function keyFilesFor(home: string, dataDir: string): [own: string, other: string] {
  const [inHome, inDataDir] = [path.join(home, KEY_FILE), path.join(dataDir, KEY_FILE)];
  return dataDir.startsWith(home + path.sep) ? [inHome, inDataDir] : [inDataDir, inHome];
}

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

/** A key file that cannot be used does not stop the server, which reports the channels that are affected. */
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
 * `givenKeys` are those of RUNVIGIL_SECRET_KEY. Without any, the embedded database uses a key file. On
 * Postgres such a file only decrypts, because other servers, or the container that replaces this one, would not have it.
 */
export async function loadKeyring(
  givenKeys: string[],
  home: string,
  { dataDir, databaseUrl, isDemo }: Pick<ServerOptions, 'dataDir' | 'databaseUrl' | 'isDemo'>,
  log: Log,
): Promise<Keyring> {
  if (isDemo) return { current: deriveKey(randomSecret()), older: [] };
  const [ownFile, otherFile] = keyFilesFor(home, dataDir);
  const usesFile = givenKeys.length === 0 && !databaseUrl;
  const ownKey = await keyFromFile(ownFile, usesFile, log);
  const given = givenKeys.map(deriveKey);
  const current = usesFile ? ownKey : given[0];
  const all = [...given, ownKey, await keyFromFile(otherFile, false, log)];
  return { current, older: all.flatMap((key) => (key && key !== current ? [key] : [])) };
}
