import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { OverviewView } from './_overview/overview-view';

export const metadata: Metadata = { title: 'Overview' };

export default async function OverviewPage(): Promise<ReactNode> {
  const { command } = await guardPage('read');
  return <OverviewView runvigil={command} />;
}
