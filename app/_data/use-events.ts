import { useEffect, useEffectEvent } from 'react';
import { useIsVisible } from './use-visible';

const RECONNECT_MS = 2000;

/** Listens to one kind of server-sent event while the tab is visible and there is a `path`, and reconnects by itself. */
export function useEvents<Data>(
  path: string | undefined,
  kind: string,
  onData: (data: Data) => void,
  onLoss?: () => void,
): void {
  const wanted = useIsVisible() ? path : undefined;
  const take = useEffectEvent(onData);
  const noteLoss = useEffectEvent(() => onLoss?.());
  useEffect(() => {
    if (wanted === undefined) return;
    let source: EventSource;
    let timer: number | undefined;
    const connect = (): void => {
      source = new EventSource(`/api/v1${wanted}`);
      source.addEventListener(kind, ({ data }) => take(JSON.parse(data) as Data));
      source.addEventListener('error', () => {
        source.close();
        noteLoss();
        timer = window.setTimeout(connect, RECONNECT_MS);
      });
    };
    connect();
    return () => {
      source.close();
      window.clearTimeout(timer);
    };
  }, [wanted, kind]);
}
