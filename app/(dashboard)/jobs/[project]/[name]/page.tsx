import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { JobView } from './job-view';

export const metadata: Metadata = { title: 'Job' };

export default async function JobPage({
  params,
}: {
  params: Promise<{ project: string; name: string }>;
}): Promise<ReactNode> {
  await guardPage('read');
  const { project, name } = await params;
  return <JobView key={`${project}/${name}`} project={decodeURIComponent(project)} name={decodeURIComponent(name)} />;
}
