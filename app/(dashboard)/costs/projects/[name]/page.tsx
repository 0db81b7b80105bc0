import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { ProjectView } from './project-view';

export const metadata: Metadata = { title: 'Project' };

export default async function ProjectPage({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  await guardPage('read');
  const name = decodeURIComponent((await params).name);
  return <ProjectView key={name} name={name} />;
}
