import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { PolicyView } from './policy-view';

export const metadata: Metadata = { title: 'Policy' };

export default async function PolicyPage(): Promise<ReactNode> {
  await guardPage('manage');
  return <PolicyView />;
}
