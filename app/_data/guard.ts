import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { may, type Right } from '@/lib/access/authorize';
import { returnPathOf } from '@/lib/auth/return-path';
import { signInPath } from '@/lib/base/paths';
import { identify } from '@/lib/http/identify';
import { requestPathOf } from '@/lib/http/request-path';
import { getRuntime, type ServerConfig } from '@/lib/server/runtime';
import type { PageAccess } from './rights';

export interface PageContext
  extends Pick<ServerConfig, 'command' | 'serveCommand' | 'isDemo' | 'isLocalOnly' | 'publicUrl'> {
  access: PageAccess;
}

/** Every page calls this itself: a layout does not run again when the browser moves between its pages. */
export async function guardPage(right: Right): Promise<PageContext> {
  const requestHeaders = await headers();
  const runtime = getRuntime();
  const principal = await runtime.availability.guard(() => identify(runtime, requestHeaders));
  if (!principal || !may(principal, right))
    redirect(may(principal, 'read') ? '/' : signInPath(returnPathOf(requestPathOf(requestHeaders))));
  const { command, serveCommand, isDemo, isLocalOnly, publicUrl } = runtime.config;
  return {
    command,
    serveCommand,
    isDemo,
    isLocalOnly,
    publicUrl,
    access: { role: principal.role, projects: principal.projects, userId: principal.signIn?.userId },
  };
}
