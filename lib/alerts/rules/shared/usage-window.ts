import { HOUR } from '@/lib/base/time';
import type { SessionState } from '@/lib/sessions/fold/state';
import type { Evidence } from '../../condition';
import type { SessionDetection } from '../../rule';

type UsageWindow = SessionState['symptoms']['windows'][number];

const UNKNOWN_RESET_MS = HOUR;

export const causeOfWindow = ({ name, resetsAt }: Pick<UsageWindow, 'name' | 'resetsAt'>): string =>
  `${name} ${resetsAt}`;

export const liveWindows = (state: SessionState): UsageWindow[] =>
  state.symptoms.windows.filter(({ history }) => !history);

/** All sessions that share a usage window are grouped in one alert, which ends when the window resets. */
export function ofWindow<Seen extends Evidence>(window: UsageWindow, evidence: Seen): SessionDetection<Seen> {
  const { resetsAt, at, eventKey } = window;
  const lifetime = resetsAt === undefined ? { lastsMs: UNKNOWN_RESET_MS } : { until: resetsAt };
  return { cause: causeOfWindow(window), evidence, since: at, eventKey, ...lifetime };
}
