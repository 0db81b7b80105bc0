// Sends a browser to the provider, and signs it in when it comes back.
import { z } from 'zod';
import { hasSsoGroups } from '@/lib/access/sso-groups';
import { signInPath } from '@/lib/base/paths';
import { MINUTE } from '@/lib/base/time';
import type { AuthContext } from '../context';
import type { Cookies } from '../cookies';
import { returnPathOf } from '../return-path';
import { SsoError } from '../sign-in-errors';
import { identityOf } from './claims';
import { type Checks, newChecks, Provider } from './provider';
import { CALLBACK_PATH, type SsoSettings } from './settings';
import { userIdFor } from './users';

export interface Redirect {
  location: string;
  cookies: string[];
}

const ATTEMPT_LIFETIME_MS = 15 * MINUTE;

const stateSchema = z.string().regex(/^[\w-]{43}$/);

/** Each attempt has its own cookie, so that several tabs can sign on at once. */
const attemptCookie = (state: string): string => `sso.${state}`;

/** A failure of either step leads to the sign-in page, which says what happened. */
export class SsoFlow {
  private readonly provider: Provider;

  constructor(
    private readonly context: AuthContext,
    private readonly settings: SsoSettings,
    private readonly cookies: Cookies,
    publicUrl: string,
  ) {
    this.provider = new Provider(settings, publicUrl + CALLBACK_PATH, context.now);
  }

  async begin(next: string): Promise<Redirect> {
    // A provider that refuses someone may never send them back, and they must still be able to reach the sign-in page.
    const stopRenewing = this.context.signIn.stopRenewing();
    try {
      const { state, ...checks } = newChecks();
      const location = await this.provider.authorizationUrl({ state, ...checks }, await hasSsoGroups(this.context.db));
      const attempt = Buffer.from([checks.nonce, checks.codeVerifier, next].join(' ')).toString('base64url');
      return {
        location,
        cookies: [stopRenewing, this.cookies.set(attemptCookie(state), attempt, ATTEMPT_LIFETIME_MS, CALLBACK_PATH)],
      };
    } catch (error) {
      return { location: this.failurePath(error, next), cookies: [stopRenewing] };
    }
  }

  async finish({ url, headers }: Request): Promise<Redirect> {
    const { db, bus, signIn, now } = this.context;
    const { search, searchParams } = new URL(url);
    const state = stateSchema.safeParse(searchParams.get('state')).data;
    const attempt = state && this.attemptIn(headers, state);
    if (!attempt) return { location: this.failurePath(new SsoError('unknown_state'), '/'), cookies: [] };

    const { next } = attempt;
    const clearAttempt = this.cookies.clear(attemptCookie(state), CALLBACK_PATH);
    try {
      const claims = await this.provider.fetchClaims(search, attempt, await hasSsoGroups(db));
      const userId = await userIdFor(db, identityOf(claims, this.settings), {
        defaultRole: this.settings.role,
        signedInUserId: (await signIn.findPrincipal(headers))?.signIn?.userId,
        now: now(),
      });
      await signIn.end(headers);
      await bus.publishAccess();
      return { location: next, cookies: [...(await signIn.startWithSso(userId)), clearAttempt] };
    } catch (error) {
      return { location: this.failurePath(error, next), cookies: [clearAttempt] };
    }
  }

  private attemptIn(headers: Headers, state: string): (Checks & { next: string }) | undefined {
    const text = Buffer.from(this.cookies.read(headers, attemptCookie(state)) ?? '', 'base64url').toString();
    const [nonce, codeVerifier, next] = text.split(' ');
    return nonce && codeVerifier ? { state, nonce, codeVerifier, next: returnPathOf(next) } : undefined;
  }

  private failurePath(error: unknown, next: string): string {
    const { log } = this.context;
    const code = error instanceof SsoError ? error.code.slice(0, 40) : 'server_error';
    if (!(error instanceof SsoError) || error.cause) log.failure('Single sign-on', error);
    log.warn({ code }, 'Single sign-on let nobody in');
    return signInPath(next, code);
  }
}
