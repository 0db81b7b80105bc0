import { z } from 'zod';
import type { Db } from '@/db/database';
import { toIso } from '@/lib/base/time';
import { CHECKED_CLI_VERSION } from '@/lib/stream/known';
import { loadRetries, loadWindows, retriesSchema, windowUseSchema } from './limits';
import type { HealthScope } from './scope';
import { loadServerStatuses, serverStatusSchema } from './servers';
import { loadUnknowns, unknownSchema } from './unknowns';
import { loadTools, loadVersions, toolUseSchema, versionUseSchema } from './usage';

export const healthReportSchema = z.object({
  from: z.iso.datetime(),
  servers: z.array(serverStatusSchema),
  versions: z.array(versionUseSchema),
  tools: z.array(toolUseSchema),
  retries: retriesSchema,
  windows: z.array(windowUseSchema),
  unknowns: z.array(unknownSchema),
  checkedVersion: z.string().describe('The newest CLI version that this release was checked against.'),
});

export type HealthReport = z.infer<typeof healthReportSchema>;

export async function healthReport(db: Db, scope: HealthScope): Promise<HealthReport> {
  return {
    from: toIso(scope.from),
    servers: await loadServerStatuses(db, scope),
    versions: await loadVersions(db, scope),
    tools: await loadTools(db, scope),
    retries: await loadRetries(db, scope),
    windows: await loadWindows(db, scope),
    unknowns: await loadUnknowns(db, scope),
    checkedVersion: CHECKED_CLI_VERSION,
  };
}
