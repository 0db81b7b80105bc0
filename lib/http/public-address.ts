import { isLoopback } from '@/lib/wire/address';

/** For a link or command that is passed on. With no public address set, the one by which the admin's browser came is the best guess. */
export function addressForOthers(publicUrl: string, headers: Headers): string {
  const origin = headers.get('origin') ?? '';
  return isLoopback(new URL(publicUrl).hostname) && URL.canParse(origin) ? new URL(origin).origin : publicUrl;
}
