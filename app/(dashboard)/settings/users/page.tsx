import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { guardPage } from '@/app/_data/guard';
import { getRuntime } from '@/lib/server/runtime';
import { SsoGroups } from './sso-groups';
import { UsersView } from './users-view';

export const metadata: Metadata = { title: 'Users' };

export default async function UsersPage(): Promise<ReactNode> {
  await guardPage('manage');
  return (
    <>
      <UsersView />
      {getRuntime().sso && <SsoGroups />}
    </>
  );
}
