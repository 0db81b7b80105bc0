import type { Db } from '@/db/database';
import { toIso } from '@/lib/base/time';
import { loadRetries, loadWindows, type Retries, type WindowUse } from './limits';
import type { HealthScope } from './scope';
import { loadServerCells, type ServerCell } from './servers';
import { loadTools, loadVersions, type ToolUse, type VersionUse } from './usage';

export interface HealthReport {
  from: string;
  servers: ServerCell[];
  versions: VersionUse[];
  tools: ToolUse[];
  retries: Retries;
  windows: WindowUse[];
}

export async function healthReport(db: Db, scope: HealthScope): Promise<HealthReport> {
  return {
    from: toIso(scope.from),
    servers: await loadServerCells(db, scope),
    versions: await loadVersions(db, scope),
    tools: await loadTools(db, scope),
    retries: await loadRetries(db, scope),
    windows: await loadWindows(db, scope),
  };
}
