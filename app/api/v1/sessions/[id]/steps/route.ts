import { forChart, loadSteps } from '@/lib/costs/read/steps';
import { STEP_COLUMNS } from '@/lib/costs/read/tables';
import { download, formatQuery } from '@/lib/http/download';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const GET = route(
  { right: 'read', summary: 'A session’s context and cost by step', params: idParams, query: formatQuery },
  async ({ runtime, params, query: { format } }) => {
    const steps = await loadSteps(runtime.db, params.id);
    return format ? download('steps', format, STEP_COLUMNS, [steps.items]) : forChart(steps);
  },
);
