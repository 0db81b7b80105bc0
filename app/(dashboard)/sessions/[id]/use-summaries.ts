// These queries read a whole session. That is slow for a long one, so they wait until the transcript has loaded.
import type { UseQueryResult } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { useApi } from '@/app/_data/api';
import { sessionPath } from '@/lib/base/paths';
import type { Steps } from '@/lib/views/costs/steps';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import type { Marks } from '@/lib/views/sessions/marks';
import type { SessionTimeline } from '@/lib/views/sessions/timeline';

export const TranscriptLoadingContext = createContext(false);

function useSummary<Result>(sessionId: string, name: string, isCostly: boolean): UseQueryResult<Result> {
  return useApi(
    `${sessionPath(sessionId)}/${name}`,
    {},
    { sessionId, isCostly, isPaused: use(TranscriptLoadingContext) },
  );
}

export const useSteps = ({ id, live }: SessionDetail): UseQueryResult<Steps> => useSummary(id, 'steps', live);

export const useTimeline = ({ id, live }: SessionDetail): UseQueryResult<SessionTimeline> =>
  useSummary(id, 'timeline', live);

export const useErrors = ({ id }: SessionDetail): UseQueryResult<Marks> => useSummary(id, 'marks', false);
