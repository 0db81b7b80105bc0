'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { MINUTE } from '@/lib/base/time';

const POLL_MS = 3000;

/** This is longer than a page can take to fail, so a page that always fails is not loaded in a loop. */
const RETRY_EVERY_MS = 5 * MINUTE;
const RETRIED_AT = 'runvigil.retriedAt';

/** Returns undefined if the server and its database answer. */
async function fetchHealthError(): Promise<string | undefined> {
  try {
    const response = await fetch('/api/health/database');
    return response.ok ? undefined : (await response.json()).error.message;
  } catch {
    return 'The server cannot be reached.';
  }
}

/** The database may have come back between the page's failure and the first check, so the page gets one more try. */
function retryOnce(): void {
  if (Date.now() - Number(window.sessionStorage.getItem(RETRIED_AT)) < RETRY_EVERY_MS) return;
  window.sessionStorage.setItem(RETRIED_AT, String(Date.now()));
  window.location.reload();
}

/** The usual cause is that the database is down, so the page reloads when the server has recovered. */
export function PageError(): ReactNode {
  const [cause, setCause] = useState<string>();
  useEffect(() => {
    let wasDown: boolean | undefined;
    let hasLeft = false;
    const check = async (): Promise<void> => {
      const found = await fetchHealthError();
      if (hasLeft) return;
      const before = wasDown;
      wasDown = found !== undefined;
      if (found) setCause(found);
      else if (before) window.location.reload();
      else if (before === undefined) retryOnce();
    };
    void check();
    const timer = window.setInterval(check, POLL_MS);
    return () => {
      hasLeft = true;
      window.clearInterval(timer);
    };
  }, []);

  return (
    <p role="status" className="text-soft">
      {cause ? `${cause} The page comes back by itself.` : 'Load it again, and look in the server’s log.'}
    </p>
  );
}
