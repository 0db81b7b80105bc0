import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { HealthView } from './health-view';

export const metadata: Metadata = { title: 'Health' };

export default async function HealthPage(): Promise<ReactNode> {
  const { command } = await guardPage('read');
  return <HealthView runvigil={command} />;
}
