'use client';

import { type ReactNode, useEffect, useState } from 'react';

const POLL_MS = 3000;

/** Returns undefined if the server and its database answer. */
async function fetchHealthError(): Promise<string | undefined> {
  try {
    const response = await fetch('/api/health/database');
    return response.ok ? undefined : (await response.json()).error.message;
  } catch {
    return 'The server cannot be reached.';
  }
}

/**
 * The usual cause is that the database is down. The page reloads only after it has seen the server recover, so it
 * cannot loop.
 */
export function PageError(): ReactNode {
  const [cause, setCause] = useState<string>();
  useEffect(() => {
    let wasDown = false;
    const check = async (): Promise<void> => {
      const found = await fetchHealthError();
      if (found) setCause(found);
      else if (wasDown) window.location.reload();
      wasDown = found !== undefined;
    };
    void check();
    const timer = window.setInterval(check, POLL_MS);
    return () => window.clearInterval(timer);
  }, []);

  return (
    <p role="status" className="text-soft">
      {cause ? `${cause} The page comes back by itself.` : 'Load it again, and look in the server’s log.'}
    </p>
  );
}
