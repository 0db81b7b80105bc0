import { messageOf, warn } from '@/agent/errors';
import { type LocalServer, localServerFile, readLocalServer } from '@/agent/host/connection';
import { writePrivately } from '@/agent/host/home';
import { OPERATOR_NAME } from '@/lib/access/authorize';
import { createToken, findToken } from '@/lib/access/tokens';
import type { Runtime } from '@/lib/server/runtime';

function previousToken(home: string, isDemo: boolean): string | undefined {
  try {
    return readLocalServer(home, isDemo)?.token;
  } catch {
    // The unreadable file is about to be replaced.
    return undefined;
  }
}

/** Writes the owner-only file through which this machine's agents find the server, and returns their token. */
export async function writeLocalServerFile(
  { db, config, now }: Runtime,
  home: string,
  location: Pick<LocalServer, 'url' | 'dataDir'>,
): Promise<string> {
  const previous = previousToken(home, config.isDemo);
  const isStillValid = previous !== undefined && (await findToken(db, previous))?.scope === 'ingest';
  const token = isStillValid
    ? previous
    : (await createToken(db, { name: OPERATOR_NAME, scope: 'ingest', createdBy: OPERATOR_NAME }, now())).token;
  const file = localServerFile(home, config.isDemo);
  try {
    await writePrivately(
      file,
      JSON.stringify(
        { version: 1, ...location, token, operatorKey: config.operatorKey } satisfies LocalServer,
        null,
        2,
      ),
    );
  } catch (error) {
    warn(
      `Cannot write ${file} (${messageOf(error)}). Agents on this machine will need RUNVIGIL_URL and RUNVIGIL_TOKEN.`,
    );
  }
  return token;
}
