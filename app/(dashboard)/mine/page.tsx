import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { MineView } from './mine-view';

export const metadata: Metadata = { title: 'Mine' };

export default async function MinePage(): Promise<ReactNode> {
  await guardPage('own');
  return <MineView />;
}
