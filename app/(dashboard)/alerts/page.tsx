import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { AlertsView } from './alerts-view';

export const metadata: Metadata = { title: 'Alerts' };

export default async function AlertsPage(): Promise<ReactNode> {
  await guardPage('read');
  return <AlertsView />;
}
