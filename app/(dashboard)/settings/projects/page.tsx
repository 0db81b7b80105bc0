import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { ProjectsView } from './projects-view';

export const metadata: Metadata = { title: 'Projects' };

export default async function ProjectsPage(): Promise<ReactNode> {
  const { command } = await guardPage('manage');
  return <ProjectsView runvigil={command} />;
}
