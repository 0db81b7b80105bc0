import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { SessionView } from './session-view';

export const metadata: Metadata = { title: 'Session' };

export default async function SessionPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  await guardPage('read');
  // A page, unlike a route, gets its parameters still encoded.
  const id = decodeURIComponent((await params).id);
  return <SessionView key={id} id={id} />;
}
