'use client';

import clsx from 'clsx';
import { CircleUser, FlaskConical, Radio, SunMoon, WifiOff } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useWaitingNotifications } from '@/app/_data/notifications';
import { type Connection, useLive } from '@/app/_data/use-live';
import { useWaitingSessions } from '@/app/_data/use-waiting-sessions';
import { ICON_BUTTON, IconButton } from '@/app/_ui/controls';
import { Logo } from '@/app/_ui/logo';
import { Badge, type BadgeProps } from '@/app/_ui/status';
import { asTheme, THEME_COOKIE } from '@/app/_ui/theme';
import { usePages } from './pages';
import { Palette } from './palette';
import { useFiringCount } from './use-firing-count';
import { useTabTitle } from './use-tab-title';

const CONNECTION_BADGES: Record<Connection, BadgeProps> = {
  connecting: { label: 'Connecting', tone: 'neutral', icon: Radio },
  live: { label: 'Live', tone: 'good', icon: Radio },
  lost: { label: 'Reconnecting', tone: 'bad', icon: WifiOff },
};

/** Going back to the system's own theme forgets the choice, so that the page follows the system again. */
function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (asTheme(dataset.theme) ?? system) === 'dark' ? 'light' : 'dark';
  dataset.theme = next === system ? '' : next;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on pages served without TLS
  document.cookie = `${THEME_COOKIE}=${dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

function Navigation(): ReactNode {
  const pages = usePages();
  const firing = useFiringCount();
  const waiting = useWaitingSessions();
  useTabTitle(firing, waiting?.length ?? 0);
  useWaitingNotifications(waiting);
  const section = `/${usePathname().split('/')[1]}`;
  return (
    <nav
      aria-label="Pages"
      className="order-last flex w-full flex-wrap max-sm:gap-x-3 max-sm:text-small lg:order-none lg:w-auto"
    >
      {pages.map(([href, label]) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          aria-current={href === section ? 'page' : undefined}
          className={clsx(
            'flex h-8 items-center gap-1 border-b-2 px-0.5 font-medium sm:h-10 sm:px-2 lg:h-12 xl:px-3',
            href === section ? 'border-ink' : 'border-transparent text-faint hover:text-ink',
          )}
        >
          {label}
          {href === '/alerts' && firing > 0 && (
            <span className="relative rounded-full bg-bad px-1.5 text-panel text-small tabular-nums">
              {firing} <span className="sr-only">firing</span>
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}

export function TopBar({ isDemo }: { isDemo: boolean }): ReactNode {
  const connection = useLive();
  return (
    <header className="top-0 z-10 border-b bg-panel lg:sticky">
      <div className="mx-auto flex max-w-page flex-wrap items-center px-3 sm:gap-x-5 sm:px-6">
        <div className="flex h-11 items-center">
          <Logo />
        </div>
        <Navigation />
        <div className="ml-auto flex items-center text-small sm:gap-1">
          {isDemo && (
            <span
              className="mr-2 max-sm:[&>span]:gap-0 max-sm:[&_svg]:hidden"
              title="This is the demo. Every host and session in it is made up."
            >
              <Badge label="Simulated data" tone="caution" icon={FlaskConical} />
            </span>
          )}
          <span role="status" className="mr-2">
            <Badge {...CONNECTION_BADGES[connection]} />
          </span>
          <Palette />
          <IconButton icon={SunMoon} label="Switch between light and dark" onClick={switchTheme} />
          <Link href="/account" prefetch={false} aria-label="Your account" title="Your account" className={ICON_BUTTON}>
            <CircleUser className="size-4" aria-hidden />
          </Link>
        </div>
      </div>
    </header>
  );
}
