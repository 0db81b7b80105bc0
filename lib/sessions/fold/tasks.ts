// Tracks a run's background tasks: subagents, workflows and shells.
import type { MetaOf } from '@/lib/wire/meta';

export interface Task {
  id: string;
  callId?: string;
  isSubagent?: boolean;
}

interface TaskState<Call> {
  tasks: Task[];
  calls: Call[];
  turnOpen: boolean;
  mayHoldResult: boolean;
}

/** Ambient tasks are left out, because they are not the user's work and must not keep a run open. */
export function afterTask<Call extends { id: string; lane: string }>(
  work: TaskState<Call>,
  meta: MetaOf<'task'>,
): Partial<TaskState<Call>> {
  const { change, callId, isSubagent, ambientIds } = meta;
  const taskIds = meta.taskIds.filter((id) => !ambientIds?.includes(id));
  const known = (id: string): Task | undefined => work.tasks.find((task) => task.id === id);
  if (change === 'listed') return { tasks: taskIds.map((id) => known(id) ?? { id }) };
  const others = work.tasks.filter(({ id }) => !meta.taskIds.includes(id));
  if (change === 'started' || ambientIds)
    return { tasks: [...others, ...taskIds.map((id) => ({ id, callId, isSubagent }))] };

  const starter = callId ?? known(taskIds[0] ?? '')?.callId;
  // A task in the foreground ends before the call that started it.
  const wasInBackground = !work.calls.some(({ id }) => id === starter);
  const calls = work.calls.filter((call) => call.lane !== starter);
  return { tasks: others, calls, mayHoldResult: work.turnOpen && (work.mayHoldResult || wasInBackground) };
}
