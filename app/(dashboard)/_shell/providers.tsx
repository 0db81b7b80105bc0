'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, useState } from 'react';
import { CatalogContext } from '@/app/_data/catalog';
import { RoleContext } from '@/app/_data/rights';
import type { Role } from '@/lib/access/authorize';
import type { Catalog } from '@/lib/views/catalog';

// The live stream refreshes everything when it comes back, so queries need not retry by themselves.
// The server may be on this machine, where the browser's idea of being offline means nothing.
const DEFAULTS = {
  queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always' },
  mutations: { networkMode: 'always' },
} as const;

export function Providers({
  userRole,
  catalog,
  children,
}: {
  userRole: Role;
  catalog: Catalog;
  children: ReactNode;
}): ReactNode {
  const [client] = useState(() => new QueryClient({ defaultOptions: DEFAULTS }));
  return (
    <QueryClientProvider client={client}>
      <NuqsAdapter defaultOptions={{ history: 'push' }}>
        <RoleContext value={userRole}>
          <CatalogContext value={catalog}>{children}</CatalogContext>
        </RoleContext>
      </NuqsAdapter>
    </QueryClientProvider>
  );
}
