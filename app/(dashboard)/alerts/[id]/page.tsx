import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { AlertView } from './alert-view';

export const metadata: Metadata = { title: 'Alert' };

export default async function AlertPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  await guardPage('read');
  const id = decodeURIComponent((await params).id);
  return <AlertView key={id} id={id} />;
}
