// Starts and ends a browser's sign-in, whichever way its user has proved who they are.
import type { Db } from '@/db/database';
import type { Principal } from '@/lib/access/authorize';
import { consumeSignInLink, createSignInLink } from '@/lib/access/sign-in-links';
import { endSignIn, principalOf, startSignIn } from '@/lib/access/sign-ins';
import { DAY, HOUR } from '@/lib/base/time';
import type { Cookies } from './cookies';

const SIGN_IN_COOKIE = 'session_token';

/** This cookie outlasts a single sign-on, and tells the sign-in page to send the browser to the provider again. */
const RENEW_COOKIE = 'renew';

const LIFETIME_MS = 30 * DAY;

/** The provider is asked again after this long. A whole day would end just as the next day's work begins. */
const SSO_LIFETIME_MS = 12 * HOUR;

/** Methods that return strings return the values of `Set-Cookie` headers. */
export class SignIn {
  constructor(
    private readonly db: Db,
    private readonly cookies: Cookies,
    private readonly publicUrl: string,
    private readonly now: () => number,
  ) {}

  /** Returns a link that signs the first admin in once. */
  async createLink(): Promise<string> {
    return `${this.publicUrl}/sign-in/${await createSignInLink(this.db, this.now())}`;
  }

  /** Returns no cookies if the link is not valid. */
  async withLink(token: string): Promise<string[]> {
    const userId = await consumeSignInLink(this.db, token, this.now());
    return userId === undefined ? [] : this.start(userId);
  }

  async start(userId: string): Promise<string[]> {
    return [await this.cookieFor(userId, LIFETIME_MS), this.stopRenewing()];
  }

  async startWithSso(userId: string): Promise<string[]> {
    return [await this.cookieFor(userId, SSO_LIFETIME_MS), this.cookies.set(RENEW_COOKIE, '1', LIFETIME_MS)];
  }

  async findPrincipal(headers: Headers): Promise<Principal | undefined> {
    const token = this.tokenIn(headers);
    return token === undefined ? undefined : principalOf(this.db, token, this.now());
  }

  /** Returns true if this browser last came by single sign-on, and has not signed out. */
  shouldRenew(headers: Headers): boolean {
    return this.cookies.read(headers, RENEW_COOKIE) !== undefined;
  }

  stopRenewing(): string {
    return this.cookies.clear(RENEW_COOKIE);
  }

  async end(headers: Headers): Promise<void> {
    const token = this.tokenIn(headers);
    if (token !== undefined) await endSignIn(this.db, token);
  }

  clearCookies(): string[] {
    return [this.cookies.clear(SIGN_IN_COOKIE), this.stopRenewing()];
  }

  private async cookieFor(userId: string, lifetimeMs: number): Promise<string> {
    const token = await startSignIn(this.db, userId, this.now(), lifetimeMs);
    return this.cookies.set(SIGN_IN_COOKIE, token, lifetimeMs);
  }

  /** Release 0.1.0 put a signature after a dot. It is not needed, because the database no longer holds the token. */
  private tokenIn(headers: Headers): string | undefined {
    return this.cookies.read(headers, SIGN_IN_COOKIE)?.split('.')[0];
  }
}
