import { download, formatQuery } from '@/lib/http/download';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';
import { STEP_COLUMNS } from '@/lib/views/costs/export-columns';
import { forChart, loadSteps, stepsSchema } from '@/lib/views/costs/steps';

export const GET = route(
  {
    right: 'read',
    summary: 'A session’s context and cost by step',
    params: idParams,
    query: formatQuery,
    response: stepsSchema,
  },
  async ({ runtime, params, query: { format } }) => {
    const steps = await loadSteps(runtime.db, params.id);
    return format ? download('steps', format, STEP_COLUMNS, [steps.items]) : forChart(steps);
  },
);
