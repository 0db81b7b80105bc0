import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { StorageView } from './storage-view';

export const metadata: Metadata = { title: 'Storage' };

export default async function StoragePage(): Promise<ReactNode> {
  const { command, isDemo } = await guardPage('manage');
  return <StorageView runvigil={isDemo ? undefined : command} />;
}
