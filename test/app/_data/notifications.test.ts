import { expect, onTestFinished, test, vi } from 'vitest';
import { notificationState, setNotifications } from '@/app/_data/notifications';

test.each([
  ['on', 'a desktop', false],
  ['unsupported', 'a phone', true],
])('notifications are %s after they are turned on in %s browser', async (state, _what, needsServiceWorker) => {
  class Notification {
    static permission = 'granted';
    static requestPermission = async () => 'granted';
    close() {}
    constructor() {
      if (needsServiceWorker) throw new TypeError('Illegal constructor.');
    }
  }
  const stored = new Map();
  onTestFinished(() => vi.unstubAllGlobals());
  vi.stubGlobal('Notification', Notification);
  vi.stubGlobal('window', { Notification, isSecureContext: true });
  vi.stubGlobal('localStorage', { getItem: (key) => stored.get(key), setItem: (key, value) => stored.set(key, value) });
  await setNotifications(true);
  expect(notificationState()).toBe(state);
});
