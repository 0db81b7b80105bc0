import '@fontsource-variable/inter';
import './theme.css';
import type { Metadata } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { asTheme, THEME_COOKIE } from './_ui/theme';

export const metadata: Metadata = { title: { default: 'Runvigil', template: '%s · Runvigil' }, robots: 'noindex' };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang="en" data-theme={asTheme((await cookies()).get(THEME_COOKIE)?.value)}>
      <body>{children}</body>
    </html>
  );
}
