// What is worked out from a whole session. In a long one that takes a while, so the transcript's rows go first.
import type { UseQueryResult } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { useApi } from '@/app/_data/api';
import type { Steps } from '@/lib/costs/read/steps';
import { sessionPath } from '@/lib/paths';
import type { SessionDetail } from '@/lib/sessions/read/detail';
import type { Marks } from '@/lib/sessions/read/marks';
import type { Timeline } from '@/lib/sessions/read/spans';

export const AwaitsRows = createContext(false);

function useSummary<Result>(sessionId: string, name: string, isCostly: boolean): UseQueryResult<Result> {
  return useApi(`${sessionPath(sessionId)}/${name}`, {}, { sessionId, isCostly, isPaused: use(AwaitsRows) });
}

export const useSteps = ({ id, live }: SessionDetail): UseQueryResult<Steps> => useSummary(id, 'steps', live);

export const useTimeline = ({ id, live }: SessionDetail): UseQueryResult<Timeline & { tools: string[] }> =>
  useSummary(id, 'timeline', live);

export const useErrors = ({ id }: SessionDetail): UseQueryResult<Marks> => useSummary(id, 'marks', false);
