import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { ExecutionView } from './execution-view';

export const metadata: Metadata = { title: 'Execution' };

export default async function ExecutionPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  await guardPage('read');
  const id = decodeURIComponent((await params).id);
  return <ExecutionView key={id} id={id} />;
}
