import type { ReactNode } from 'react';
import { Logo } from './logo';

/** The frame of the pages that a person sees before they are signed in. */
export function AuthLayout({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex max-w-sm flex-col gap-4 px-gutter pt-[14vh] pb-12">
      <Logo />
      <h1 className="font-semibold text-title">{title}</h1>
      {children}
    </main>
  );
}
