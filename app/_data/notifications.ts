// Browser notifications for sessions that begin to wait. The choice is kept in the browser, like its permission.
import { useRouter } from 'next/navigation';
import { useEffect, useRef } from 'react';
import { sessionPath } from '@/lib/base/paths';
import { describeRequest } from '@/lib/sessions/status/describe';
import type { SessionSummary } from '@/lib/views/sessions/summary';

const STORAGE_KEY = 'runvigil-notifications';

/** A hook and a session file report the same wait moments apart, which must not notify twice. */
const SAME_WAIT_MS = 5000;

export type NotificationState = 'on' | 'off' | 'blocked' | 'unsupported';

export function notificationState(): NotificationState {
  if (!('Notification' in window) || !window.isSecureContext) return 'unsupported';
  if (localStorage.getItem(STORAGE_KEY) === 'unsupported') return 'unsupported';
  if (Notification.permission === 'denied') return 'blocked';
  return Notification.permission === 'granted' && localStorage.getItem(STORAGE_KEY) === 'on' ? 'on' : 'off';
}

export async function setNotifications(isOn: boolean): Promise<void> {
  localStorage.setItem(STORAGE_KEY, isOn ? 'on' : 'off');
  if (isOn && (await Notification.requestPermission()) === 'granted') show('Notifications are on')?.close();
}

/** Browsers on phones allow notifications only from a service worker, and only trying to show one reveals that. */
function show(title: string, options: NotificationOptions = {}): Notification | undefined {
  try {
    return new Notification(title, options);
  } catch {
    localStorage.setItem(STORAGE_KEY, 'unsupported');
    return undefined;
  }
}

/** The text holds no content, because it can show on a locked screen. */
function notify(
  { id, project, host, waiting }: SessionSummary,
  open: (path: string) => void,
): Notification | undefined {
  if (!waiting) return undefined;
  const body = describeRequest({ kind: waiting.kind, tool: waiting.tool ?? undefined });
  // The tag makes several open tabs show one notification.
  const notification = show(`${project} on ${host} is waiting`, { body, tag: waiting.id });
  notification?.addEventListener('click', () => {
    window.focus();
    open(sessionPath(id));
  });
  return notification;
}

/** Notifies of each wait that begins while the page is open, and takes the notification back when the wait ends. */
export function useWaitingNotifications(sessions: SessionSummary[] | undefined): void {
  const router = useRouter();
  const known = useRef<Map<string, { since: number; notification?: Notification }>>(undefined);
  useEffect(() => {
    if (!sessions) return;
    const before = known.current;
    const mayNotify = before !== undefined && notificationState() === 'on';
    known.current = new Map(
      sessions.map((session) => {
        const [since, old] = [Date.parse(session.waiting?.since ?? ''), before?.get(session.id)];
        if (old && Math.abs(since - old.since) < SAME_WAIT_MS) return [session.id, old];
        return [session.id, { since, notification: mayNotify ? notify(session, router.push) : undefined }];
      }),
    );
    for (const [id, old] of before ?? []) if (known.current.get(id) !== old) old.notification?.close();
  }, [sessions, router]);
}
