import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api } from '@/app/_data/api';
import type { FiringCount } from '@/lib/views/alerts/list';

/** A tab in the background has no live stream, and is just where the title matters. */
const POLL_MS = 10_000;

/** The number of alerts firing, which it also keeps in front of the tab's title. */
export function useFiringCount(): number {
  const { data } = useQuery({
    queryKey: ['/alerts/count'],
    queryFn: () => api<FiringCount>('/alerts/count'),
    meta: { ignoresSessions: true },
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  });
  const firing = data?.firing ?? 0;

  useEffect(() => {
    const mark = (): void => {
      const title = `${firing > 0 ? `(${firing}) ` : ''}${document.title.replace(/^\(\d+\) /, '')}`;
      if (document.title && document.title !== title) document.title = title;
    };
    mark();
    // Next.js writes the title anew on every change of page.
    const observer = new MutationObserver(mark);
    observer.observe(document.head, { subtree: true, childList: true, characterData: true });
    return () => observer.disconnect();
  }, [firing]);

  return firing;
}
