// What is worked out from a whole session. In a long one that takes a while, so the transcript's rows go first.
import type { UseQueryResult } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { useApi } from '@/app/_data/api';
import { sessionPath } from '@/lib/base/paths';
import type { Steps } from '@/lib/views/costs/steps';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import type { Marks } from '@/lib/views/sessions/marks';
import type { SessionTimeline } from '@/lib/views/sessions/timeline';

export const AwaitsRows = createContext(false);

function useSummary<Result>(sessionId: string, name: string, isCostly: boolean): UseQueryResult<Result> {
  return useApi(`${sessionPath(sessionId)}/${name}`, {}, { sessionId, isCostly, isPaused: use(AwaitsRows) });
}

export const useSteps = ({ id, live }: SessionDetail): UseQueryResult<Steps> => useSummary(id, 'steps', live);

export const useTimeline = ({ id, live }: SessionDetail): UseQueryResult<SessionTimeline> =>
  useSummary(id, 'timeline', live);

export const useErrors = ({ id }: SessionDetail): UseQueryResult<Marks> => useSummary(id, 'marks', false);
