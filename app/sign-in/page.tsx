import type { Metadata } from 'next';
import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { identify } from '@/lib/access/identify';
import { getRuntime } from '@/lib/server/runtime';
import { Command } from '../_ui/command';
import { Logo } from '../_ui/logo';
import { Notice } from '../_ui/notice';

export const metadata: Metadata = { title: 'Sign in' };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<{ expired?: string }>;
}): Promise<ReactNode> {
  const requestHeaders = await headers();
  const runtime = getRuntime();
  if ((await identify(runtime, requestHeaders))?.via === 'cookie') redirect('/');
  const { command, isLocalOnly, isDemo } = runtime.config;

  return (
    <main className="mx-auto flex max-w-lg flex-col gap-4 px-gutter pt-[18vh]">
      <Logo />
      <h1 className="font-semibold text-title">Sign in with a link</h1>
      {(await searchParams).expired !== undefined && (
        <Notice tone="caution">That link has been used, or is more than a day old.</Notice>
      )}
      <p className="text-soft">The server prints a link when it starts. For a new one, run this on its machine:</p>
      {/* Where it is installed is not for strangers on the network to know. */}
      <Command>{`${isLocalOnly ? command : 'runvigil'} link${isDemo ? ' --demo' : ''}`}</Command>
      {!isLocalOnly && (
        <p className="text-faint text-small">
          In a clone, <code>runvigil</code> is <code>node dist/runvigil.js</code>.
        </p>
      )}
    </main>
  );
}
