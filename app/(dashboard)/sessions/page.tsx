import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { SessionList } from './session-list';

export const metadata: Metadata = { title: 'Sessions' };

export default async function SessionsPage(): Promise<ReactNode> {
  const { command } = await guardPage('read');
  return <SessionList runvigil={command} />;
}
