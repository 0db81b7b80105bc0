'use client';

import { type ReactNode, useEffect } from 'react';

/** A redirect from the server would not do: between pages, Next.js follows one by `fetch`, which cannot leave the site. */
export function Renew({ href }: { href: string }): ReactNode {
  useEffect(() => window.location.replace(href), [href]);
  return (
    <p role="status" className="text-soft">
      Checking with your sign-on provider…
    </p>
  );
}
