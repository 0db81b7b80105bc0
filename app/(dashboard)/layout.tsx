import type { ReactNode } from 'react';
import { CATALOG } from '@/lib/views/catalog';
import { guardPage } from '../_data/guard';
import { ProblemBanner } from './_shell/problem-banner';
import { Providers } from './_shell/providers';
import { TopBar } from './_shell/top-bar';

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { isDemo, access } = await guardPage('read');
  return (
    <Providers access={access} catalog={CATALOG}>
      <a href="#content" className="absolute -top-10 left-2 z-20 rounded-control border bg-panel px-3 py-1 focus:top-2">
        Skip to the content
      </a>
      <TopBar isDemo={isDemo} />
      <main id="content" className="mx-auto flex max-w-page flex-col gap-section px-3 pt-section pb-12 sm:px-6">
        <ProblemBanner />
        {children}
      </main>
    </Providers>
  );
}
