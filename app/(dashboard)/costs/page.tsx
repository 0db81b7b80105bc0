import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { CostsView } from './costs-view';

export const metadata: Metadata = { title: 'Costs' };

export default async function CostsPage(): Promise<ReactNode> {
  const { command } = await guardPage('read');
  return <CostsView runvigil={command} />;
}
