import { parse, serialize } from 'cookie';
import type { Db } from '@/db/database';
import { secrets } from '@/db/schema/access';
import { hashOf, randomSecret } from '@/lib/access/tokens';
import { SECOND } from '@/lib/base/time';

/** Reads this dashboard's cookies, and writes the values of `Set-Cookie` headers. */
export class Cookies {
  private readonly isSecure: boolean;
  private readonly prefix: string;

  constructor(publicUrl: string, prefix: string) {
    this.isSecure = publicUrl.startsWith('https:');
    this.prefix = `${this.isSecure ? '__Secure-' : ''}${prefix}.`;
  }

  read(headers: Headers, name: string): string | undefined {
    return parse(headers.get('cookie') ?? '')[this.prefix + name] || undefined;
  }

  set(name: string, value: string, lifetimeMs: number, path = '/'): string {
    const attributes = { path, maxAge: lifetimeMs / SECOND, httpOnly: true, secure: this.isSecure };
    return serialize(this.prefix + name, value, { ...attributes, sameSite: 'lax' });
  }

  clear(name: string, path = '/'): string {
    return this.set(name, '', 0, path);
  }
}

/**
 * Browsers share cookies between the ports of one host, and two dashboards must not sign each other out. The prefix
 * comes from the database, so that all servers that share it use the same one.
 */
export async function loadCookiePrefix(db: Db): Promise<string> {
  const [seed] = await db
    .insert(secrets)
    .values({ name: 'cookies', value: randomSecret() })
    .onConflictDoUpdate({ target: secrets.name, set: { name: 'cookies' } })
    .returning();
  return `runvigil-${hashOf((seed as { value: string }).value).slice(0, 8)}`;
}
