import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { createToken, type TokenRequest } from '@/lib/access/tokens';
import { ciCommand, enrolCommand } from '@/lib/hosts/setup-commands';
import type { Runtime } from './runtime';

export const enrolmentSchema = z.object({
  url: z.string().describe('The address at which the host reaches this server.'),
  token: z.string().describe('A new ingest token. It cannot be read again.'),
  command: z.string().describe('A shell command that installs the agent on a host and logs it in.'),
  ciCommand: z.string().describe('Shell commands for a CI job, which needs the token in `RUNVIGIL_TOKEN`.'),
});

export type Enrolment = z.infer<typeof enrolmentSchema>;

export const readAgent = ({ config }: Runtime): Promise<Buffer> =>
  readFile(/* turbopackIgnore: true */ config.agentFile);

export async function createEnrolment(
  runtime: Runtime,
  made: Omit<TokenRequest, 'scope' | 'projects'>,
  url: string,
): Promise<Enrolment> {
  const checksum = createHash('sha256')
    .update(await readAgent(runtime))
    .digest('hex');
  const { token } = await createToken(runtime.db, { ...made, scope: 'ingest' }, runtime.now());
  return { url, token, command: enrolCommand(url, token, checksum), ciCommand: ciCommand(url) };
}
