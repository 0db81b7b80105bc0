import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { PageHeader } from '@/app/_ui/panel';
import { LoopPanel } from './loop-panel';
import { SetAsidePanel } from './set-aside-panel';

export const metadata: Metadata = { title: 'Server' };

export default async function ServerPage(): Promise<ReactNode> {
  await guardPage('manage');
  return (
    <>
      <PageHeader title="Server" />
      <SetAsidePanel />
      <LoopPanel />
    </>
  );
}
