import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { SessionCostsView } from './session-costs-view';

export const metadata: Metadata = { title: 'Cost by session' };

export default async function SessionCostsPage(): Promise<ReactNode> {
  await guardPage('read');
  return <SessionCostsView />;
}
