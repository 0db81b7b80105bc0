import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { TokensView } from './tokens-view';

export const metadata: Metadata = { title: 'Tokens' };

export default async function TokensPage(): Promise<ReactNode> {
  await guardPage('manage');
  return <TokensView />;
}
