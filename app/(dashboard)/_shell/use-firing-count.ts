import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api } from '@/app/_data/api';
import type { FiringCount } from '@/lib/views/alerts/list';

/** The count is polled, because a background tab has no live stream and its title is all that the user sees. */
const POLL_MS = 10_000;

/** Returns the number of firing alerts, and shows it at the start of the tab's title. */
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
    const updateTitle = (): void => {
      const title = `${firing > 0 ? `(${firing}) ` : ''}${document.title.replace(/^\(\d+\) /, '')}`;
      if (document.title && document.title !== title) document.title = title;
    };
    updateTitle();
    // Next.js rewrites the title on every navigation.
    const observer = new MutationObserver(updateTitle);
    observer.observe(document.head, { subtree: true, childList: true, characterData: true });
    return () => observer.disconnect();
  }, [firing]);

  return firing;
}
