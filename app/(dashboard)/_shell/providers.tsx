'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, useState } from 'react';
import { CatalogContext } from '@/app/_data/catalog';
import { AccessContext, type PageAccess } from '@/app/_data/rights';
import type { Catalog } from '@/lib/views/catalog';

// Queries do not retry, because everything is refreshed when the live stream reconnects. They also run while the
// browser thinks that it is offline, because the server may be on the same machine.
const DEFAULTS = {
  queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always' },
  mutations: { networkMode: 'always' },
} as const;

export function Providers({
  access,
  catalog,
  children,
}: {
  access: PageAccess;
  catalog: Catalog;
  children: ReactNode;
}): ReactNode {
  const [client] = useState(() => new QueryClient({ defaultOptions: DEFAULTS }));
  return (
    <QueryClientProvider client={client}>
      <NuqsAdapter defaultOptions={{ history: 'push' }}>
        <AccessContext value={access}>
          <CatalogContext value={catalog}>{children}</CatalogContext>
        </AccessContext>
      </NuqsAdapter>
    </QueryClientProvider>
  );
}
