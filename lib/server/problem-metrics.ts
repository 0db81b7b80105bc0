import { Gauge, Registry } from 'prom-client';
import { SECOND } from '@/lib/base/time';
import { LOOPS } from '@/lib/pipeline/loops/catalog';
import { serverTimeOf } from '@/lib/pipeline/loops/context';
import { type LoopStatus, loadLoopStatuses } from '@/lib/pipeline/loops/records';
import { listProblems, PROBLEM_SEVERITIES } from '@/lib/pipeline/problems';
import { countSetAside } from '@/lib/pipeline/set-aside/store';
import type { Runtime } from './runtime';

const lastSuccessOf = ({ succeededAt }: LoopStatus): number => (succeededAt ? Date.parse(succeededAt) / SECOND : 0);

/** Returns the metrics that say whether Runvigil itself works. */
export async function problemMetrics(runtime: Runtime): Promise<string> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `runvigil_${name}`, help, labelNames, registers: [registry] });

  const problems = await listProblems(runtime);
  const counts = gauge('problems', 'What is wrong with Runvigil itself, as the banner lists it.', ['severity']);
  for (const severity of PROBLEM_SEVERITIES)
    counts.set({ severity }, problems.filter((problem) => problem.severity === severity).length);

  const loops = await loadLoopStatuses(runtime.db, serverTimeOf(runtime));
  const succeededAt = gauge('loop_last_success_timestamp_seconds', 'When any server last ran this loop.', ['loop']);
  const late = gauge('loop_late', 'Whether this loop has had no success for too long.', ['loop']);
  for (const loop of loops) {
    succeededAt.set({ loop: loop.name }, lastSuccessOf(loop));
    late.set({ loop: loop.name }, Number(loop.state === 'late'));
  }
  gauge('last_review_timestamp_seconds', 'When deadlines and alerts were last checked, and alerts sent.').set(
    Math.min(...loops.filter(({ name }) => LOOPS[name].isCritical).map(lastSuccessOf)),
  );
  gauge('set_aside_sessions', 'Sessions with work that failed and was set aside.').set(await countSetAside(runtime.db));
  return registry.metrics();
}
