import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { SpendersView } from './spenders-view';

export const metadata: Metadata = { title: 'Cost by session' };

export default async function SpendersPage(): Promise<ReactNode> {
  await guardPage('read');
  return <SpendersView />;
}
