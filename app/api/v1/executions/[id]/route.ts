import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';
import { executionDetailSchema, loadExecution } from '@/lib/views/jobs/executions';

export const GET = route(
  { right: 'read', summary: 'An execution, with its sessions', params: idParams, response: executionDetailSchema },
  ({ runtime, params, readContext }) => loadExecution(runtime.db, params.id, readContext),
);
