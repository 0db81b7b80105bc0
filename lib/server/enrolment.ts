import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createToken } from '@/lib/access/tokens';
import { ciCommand, enrolCommand } from '@/lib/hosts/setup-commands';
import type { Runtime } from './runtime';

export interface Enrolment {
  url: string;
  token: string;
  command: string;
  ciCommand: string;
}

export const readAgent = ({ config }: Runtime): Promise<Buffer> =>
  readFile(/* turbopackIgnore: true */ config.agentFile);

export async function createEnrolment(
  runtime: Runtime,
  made: { name: string; createdBy: string },
  url: string,
): Promise<Enrolment> {
  const checksum = createHash('sha256')
    .update(await readAgent(runtime))
    .digest('hex');
  const { token } = await createToken(runtime.db, { ...made, scope: 'ingest' }, runtime.now());
  return { url, token, command: enrolCommand(url, token, checksum), ciCommand: ciCommand(url) };
}
