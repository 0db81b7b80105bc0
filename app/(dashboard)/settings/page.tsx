import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { RulesView } from './_rules/rules-view';

export const metadata: Metadata = { title: 'Alert rules' };

export default async function RulesPage(): Promise<ReactNode> {
  await guardPage('manage');
  return <RulesView />;
}
