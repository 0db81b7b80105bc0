import type { ReactNode } from 'react';
import { SettingsNav } from './settings-nav';

export default function SettingsLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="grid items-start gap-section lg:grid-cols-[11rem_minmax(0,1fr)]">
      <SettingsNav />
      <div className="flex min-w-0 flex-col gap-section">{children}</div>
    </div>
  );
}
