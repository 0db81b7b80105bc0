'use client';

import clsx from 'clsx';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';

const SECTIONS = {
  '/settings': 'Alert rules',
  '/settings/channels': 'Channels',
  '/settings/policy': 'Policy',
  '/settings/projects': 'Projects',
  '/settings/prices': 'Prices',
  '/settings/users': 'Users',
  '/settings/tokens': 'Tokens',
  '/settings/storage': 'Storage',
  '/settings/server': 'Server',
  '/settings/audit': 'Audit log',
};

export function SettingsNav(): ReactNode {
  const current = usePathname();
  return (
    <nav aria-label="Settings" className="flex flex-wrap gap-0.5 lg:flex-col">
      {Object.entries(SECTIONS).map(([href, label]) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          aria-current={href === current ? 'page' : undefined}
          className={clsx(
            'rounded-control px-3 py-1.5 font-medium',
            href === current ? 'bg-line/70' : 'text-faint hover:text-ink',
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
