import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { HostsView } from './hosts-view';

export const metadata: Metadata = { title: 'Hosts' };

export default async function HostsPage(): Promise<ReactNode> {
  const { serveCommand, isLocalOnly, isDemo, publicUrl } = await guardPage('read');
  return <HostsView serveCommand={serveCommand} isLocalOnly={isLocalOnly && !isDemo} publicUrl={publicUrl} />;
}
