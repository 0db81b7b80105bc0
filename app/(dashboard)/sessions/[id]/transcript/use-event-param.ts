import { useQueryState } from 'nuqs';
import { useEffect, useEffectEvent, useState } from 'react';

/**
 * Holds the key of the linked event, and copies it to the URL. `onNavigate` is called when something else, such as a link
 * or the Back button, puts another key there.
 */
export function useEventParam(onNavigate: (key: string) => void): [string | null, (key: string | null) => void] {
  const [param, setParam] = useQueryState('event', { history: 'replace' });
  const [key, setKey] = useState(param);

  const follow = useEffectEvent((next: string | null) => {
    // After a jump, the router can briefly report the previous URL again.
    if (next === key || next !== new URLSearchParams(location.search).get('event')) return;
    if (next) onNavigate(next);
    else setKey(null);
  });
  useEffect(() => follow(param), [param]);

  return [
    key,
    (next) => {
      setKey(next);
      void setParam(next);
    },
  ];
}
