'use client';

import { type ReactNode, useEffect, useState } from 'react';

const POLL_MS = 3000;

/** Undefined while the server is well. */
async function askWhatIsWrong(): Promise<string | undefined> {
  try {
    const response = await fetch('/api/health');
    return response.ok ? undefined : (await response.json()).error.message;
  } catch {
    return 'The server cannot be reached.';
  }
}

/** Most often the database is away. It loads again only once it has seen the server come back, and so cannot loop. */
export function PageFault(): ReactNode {
  const [cause, setCause] = useState<string>();
  useEffect(() => {
    let wasAway = false;
    const check = async (): Promise<void> => {
      const found = await askWhatIsWrong();
      if (found) setCause(found);
      else if (wasAway) window.location.reload();
      wasAway = found !== undefined;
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
