import { z } from 'zod';
import type { Db } from '@/db/database';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import { policyOf } from '@/lib/health/policy';
import { activeRemoval, isRequired } from '@/lib/health/removal';
import { SERVER_STATES } from '@/lib/health/servers';
import { loadServerHistories } from '@/lib/health/store/server-history';
import { loadSettings } from '@/lib/settings/store';
import type { HealthScope } from './scope';

/** One MCP server, as one project's sessions on one host last saw it. */
export const serverStatusSchema = z.object({
  server: z.string(),
  project: z.string(),
  host: z.string(),
  state: z.enum(SERVER_STATES),
  isLost: z
    .boolean()
    .describe(
      'The server is broken, or it was required or usual when it stopped being connected. False once its removal is accepted.',
    ),
  isRequired: z.boolean().describe('The policy requires it, so its removal cannot be accepted.'),
  acceptedAt: z.iso.datetime().nullable().describe('When a person accepted that it was removed on purpose.'),
  since: z.iso
    .datetime()
    .describe(
      'When the server last changed between connected and not connected. For a connected one, only the range is searched.',
    ),
  version: z.string().nullable().describe('The CLI version of the first session after that change.'),
  sinceSessionId: z.string().describe('The first session after that change.'),
  sessions: z.int().describe('The number of sessions since that change.'),
  lastSeenAt: z.iso.datetime(),
});

export type ServerStatus = z.infer<typeof serverStatusSchema>;

export async function loadServerStatuses(db: Db, scope: HealthScope): Promise<ServerStatus[]> {
  const settings = await loadSettings(db);
  return (await loadServerHistories(db, scope)).map((history) => {
    const { server, project, host, state, version, sinceSessionId, sessions } = history;
    const required = isRequired(policyOf(settings, project), server, state);
    const removal = history.isLost && !required ? activeRemoval(settings, history) : undefined;
    return {
      server,
      project,
      host,
      state,
      isLost: history.isLost && !removal,
      isRequired: required,
      acceptedAt: toIsoOrNull(removal?.acceptedAt ?? null),
      since: toIso(history.since),
      version,
      sinceSessionId,
      sessions,
      lastSeenAt: toIso(history.lastSeenAt),
    };
  });
}
