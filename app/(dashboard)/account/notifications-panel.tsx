'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { type NotificationState, notificationState, setNotifications } from '@/app/_data/notifications';
import { Checkbox } from '@/app/_ui/form';
import { Panel } from '@/app/_ui/panel';

const NOTES: Record<NotificationState, string> = {
  on: 'This applies to this browser, while a Runvigil tab is open.',
  off: 'This applies to this browser, while a Runvigil tab is open.',
  blocked: 'This browser blocks notifications from this site. Allow them in its site settings.',
  unsupported: 'Notifications need HTTPS, and a desktop browser.',
};

export function NotificationsPanel(): ReactNode {
  const [state, setState] = useState<NotificationState>('off');
  useEffect(() => setState(notificationState()), []);
  const change = (isOn: boolean): void => {
    setState(isOn ? 'on' : 'off');
    void setNotifications(isOn).then(() => setState(notificationState()));
  };
  return (
    <Panel title="Notifications" padded>
      <Checkbox
        checked={state === 'on'}
        disabled={state === 'blocked' || state === 'unsupported'}
        onChange={({ target }) => change(target.checked)}
      >
        Notify me when a session waits for a person
      </Checkbox>
      <p className="mt-1 text-faint text-small">{NOTES[state]}</p>
    </Panel>
  );
}
