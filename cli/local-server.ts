import { messageOf, warn } from '@/agent/errors';
import { type LocalServer, localServerFile, readLocalServer } from '@/agent/host/connection';
import { writePrivately } from '@/agent/host/home';
import { OPERATOR_NAME } from '@/lib/access/authorize';
import { createToken, findToken } from '@/lib/access/tokens';
import type { Runtime } from '@/lib/server/runtime';

function earlierToken(home: string, isDemo: boolean): string | undefined {
  try {
    return readLocalServer(home, isDemo)?.token;
  } catch {
    // It is about to be replaced.
    return undefined;
  }
}

/** Leaves the owner-only file by which this machine's agents find the server, and returns their token. */
export async function announceLocally(
  { db, config, now }: Runtime,
  home: string,
  place: Pick<LocalServer, 'url' | 'dataDir'>,
): Promise<string> {
  const earlier = earlierToken(home, config.isDemo);
  const isStillValid = earlier !== undefined && (await findToken(db, earlier))?.scope === 'ingest';
  const token = isStillValid
    ? earlier
    : (await createToken(db, { name: OPERATOR_NAME, scope: 'ingest', createdBy: OPERATOR_NAME }, now())).token;
  const file = localServerFile(home, config.isDemo);
  try {
    await writePrivately(
      file,
      JSON.stringify({ version: 1, ...place, token, operatorKey: config.operatorKey } satisfies LocalServer, null, 2),
    );
  } catch (error) {
    warn(
      `Cannot write ${file} (${messageOf(error)}). Agents on this machine will need RUNVIGIL_URL and RUNVIGIL_TOKEN.`,
    );
  }
  return token;
}
