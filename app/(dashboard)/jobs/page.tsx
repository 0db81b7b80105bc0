import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { JobsView } from './jobs-view';

export const metadata: Metadata = { title: 'Jobs' };

export default async function JobsPage(): Promise<ReactNode> {
  await guardPage('read');
  return <JobsView />;
}
