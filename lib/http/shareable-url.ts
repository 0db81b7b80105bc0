import { isLoopback } from '@/lib/wire/address';

/**
 * Returns the server's URL for a link or a command that is passed on. If no public URL is set, the best guess is the
 * one that the admin's browser used.
 */
export function shareableUrl(publicUrl: string, headers: Headers): string {
  const origin = headers.get('origin') ?? '';
  return isLoopback(new URL(publicUrl).hostname) && URL.canParse(origin) ? new URL(origin).origin : publicUrl;
}
