import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { ChannelsView } from './channels-view';

export const metadata: Metadata = { title: 'Channels' };

export default async function ChannelsPage(): Promise<ReactNode> {
  const { publicUrl } = await guardPage('manage');
  return <ChannelsView publicUrl={publicUrl} />;
}
