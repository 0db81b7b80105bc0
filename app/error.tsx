'use client';

import { type ReactNode, useEffect } from 'react';
import { Door } from './_ui/door';

const POLL_MS = 3000;

/** Most often the database is away. It loads again only once it has seen the server come back, and so cannot loop. */
export default function ErrorPage(): ReactNode {
  useEffect(() => {
    let wasAway = false;
    const check = async (): Promise<void> => {
      const isReady = await fetch('/api/health').then(
        ({ ok }) => ok,
        () => false,
      );
      if (isReady && wasAway) window.location.reload();
      wasAway = !isReady;
    };
    void check();
    const timer = window.setInterval(check, POLL_MS);
    return () => window.clearInterval(timer);
  }, []);

  return (
    <Door title="This page could not be shown">
      <p className="text-soft">
        If the server’s database is away, the page comes back with it. Otherwise load it again, and look in the server’s
        log.
      </p>
    </Door>
  );
}
