import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { PricesView } from './prices-view';

export const metadata: Metadata = { title: 'Prices' };

export default async function PricesPage(): Promise<ReactNode> {
  await guardPage('manage');
  return <PricesView />;
}
