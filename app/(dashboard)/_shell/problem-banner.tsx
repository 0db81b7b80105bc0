'use client';

import { useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { ApiError, api } from '@/app/_data/api';
import { TextLink } from '@/app/_ui/controls';
import { Notice } from '@/app/_ui/notice';
import type { Problem } from '@/lib/pipeline/problems';
import type { Page } from '@/lib/query/paging';

/** The list is polled, because a server that is broken may not announce it. */
const POLL_MS = 5000;

function useProblems(): Problem[] {
  const client = useQueryClient();
  const { data, error } = useQuery({
    queryKey: ['/problems'],
    queryFn: ({ signal }) => api<Page<Problem>>('/problems', { signal }),
    meta: { ignoresSessions: true },
    refetchInterval: POLL_MS,
  });
  const outage = error instanceof ApiError && error.status >= 500 ? error.message : undefined;

  // The live stream can outlast a short outage, and then nothing else would fetch what failed during it.
  const isDown = outage !== undefined;
  useEffect(() => (isDown ? () => void client.invalidateQueries() : undefined), [isDown, client]);

  if (outage) return [{ kind: 'outage', severity: 'critical', message: `${outage} This page may be out of date.` }];
  return data?.items ?? [];
}

/** Lists what is wrong with Runvigil itself, above every page. */
export function ProblemBanner(): ReactNode {
  const problems = useProblems();
  if (problems.length === 0) return null;
  return (
    <section aria-label="Problems of Runvigil" aria-live="polite">
      <Notice tone={problems.every(({ severity }) => severity === 'warning') ? 'caution' : 'bad'}>
        {problems.map(({ message, detail, href }) => (
          <p key={`${message} ${detail}`}>
            <span className="font-medium">{message}</span> {detail && <span className="text-soft">{detail} </span>}
            {href && <TextLink href={href}>See details</TextLink>}
          </p>
        ))}
      </Notice>
    </section>
  );
}
