import { forChart, loadSteps } from '@/lib/costs/read/steps';
import { STEP_COLUMNS } from '@/lib/costs/read/tables';
import { download, formatQuery } from '@/lib/http/download';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const GET = route('read', async ({ runtime, params, query }) => {
  const { format } = query(formatQuery);
  const steps = await loadSteps(runtime.db, params(idParams).id);
  return format ? download('steps', format, STEP_COLUMNS, [steps.items]) : forChart(steps);
});
